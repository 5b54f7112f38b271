"""The page in real Chromium, used as a person would use it."""

import json
from urllib.parse import parse_qs, urlsplit

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from bot.cli import main
from tests.records import samples

LATE = "44444333313347557776555766571112"
WIN_IN_ONE = "4444436566665322217"
MARKUP = "</script><b id=x>{a}<!--"
COUNT_NOTES = """
window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { notes++; start.call(this, when); };
"""
TRANSFER = """
const [kind, text] = arguments, data = new DataTransfer();
if (kind === "drop") data.items.add(new File([text], "match.txt"));
else data.setData("text/plain", text);
document.body.dispatchEvent(kind === "drop"
  ? new DragEvent(kind, { dataTransfer: data, bubbles: true })
  : new ClipboardEvent(kind, { clipboardData: data, bubbles: true }));
"""


class Visitor:
    def __init__(self, browser, site):
        self.browser, self.site = browser, site

    def open(self, query=""):
        self.browser.get(self.site + query)

    def all(self, selector):
        return self.browser.find_elements("css selector", selector)

    def until(self, condition):
        return WebDriverWait(self.browser, 30, 0.02).until(lambda _: condition())

    def one(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def press(self, keys):
        ActionChains(self.browser).send_keys(keys).perform()

    def run(self, script, *arguments):
        return self.browser.execute_script(script, *arguments)

    @property
    def moves(self):
        return parse_qs(urlsplit(self.browser.current_url).query).get("moves", [""])[0]

    @property
    def fits(self):
        return self.run("return document.documentElement.scrollWidth") <= 320


@pytest.fixture
def visitor(browser, site):
    visitor = Visitor(browser, site)
    yield visitor
    visitor.run("localStorage.clear()")
    complaints = [entry for entry in browser.get_log("browser") if entry["source"] != "network"]
    assert not [entry for entry in complaints if entry["level"] == "SEVERE"]


def test_from_the_menu_to_a_game_in_the_second_seat(visitor):
    visitor.open()
    for selector in ("[value=easy]", "[name=seat][value='2']", "#start"):
        visitor.one(selector).click()
    visitor.until(lambda: visitor.one("#status").text == "Your move")
    assert len(visitor.moves) == 1 and not visitor.one("#undo").is_enabled()
    visitor.all(".column")[6].click()
    visitor.until(lambda: len(visitor.moves) == 3)
    assert visitor.moves[1] == "7" and len(visitor.all(".disc.last.first")) == 1
    assert "You played column 7. Easy played" in visitor.one("#announcement").get_attribute(
        "textContent"
    )
    visitor.press("u")
    assert len(visitor.moves) == len(visitor.all(".disc")) == 1


def test_two_people_play_by_keyboard_and_review_the_game(visitor):
    visitor.open("?opponent=friend")
    visitor.press("43434389" + "4" + "1")
    assert visitor.moves == "4343434" and visitor.one("#status").text == "Red wins!"
    assert len(visitor.all(".disc.winning")) == 4
    label = visitor.all(".column")[2].accessible_name
    assert label == "Column 3; from the bottom: yellow, yellow, yellow"
    visitor.press("r")
    assert visitor.one(".ending").text == "Red won in 7 moves."
    visitor.one("#back-to-game").click()
    visitor.press("u")
    assert visitor.moves == "434343" and not visitor.all(".winning")
    visitor.press("n" + Keys.RIGHT + Keys.RIGHT + Keys.ENTER)
    assert visitor.moves == "5"
    visitor.press("m")
    assert visitor.one("#menu").is_displayed()
    visitor.browser.back()
    visitor.until(visitor.one("#game").is_displayed)
    assert len(visitor.all("#game .disc")) == 1


def test_a_disc_falls(visitor):
    visitor.open("?moves=")
    falling = "document.querySelector('.column').click(); return document.querySelector('.disc')"
    assert visitor.run(f"{falling}.getAnimations().length") == 1


def test_an_undo_while_the_bot_thinks_drops_its_answer(visitor):
    visitor.open("?opponent=easy&moves=")
    visitor.run(
        "const columns = document.querySelectorAll('.column');"
        "columns[0].click(); columns[1].click(); document.getElementById('undo').click();"
        "columns[2].click();"
    )
    visitor.until(lambda: visitor.one("#status").text == "Your move")
    assert visitor.moves[0] == "3" and len(visitor.moves) == 2


def test_analysis_labels_every_column_and_stays_on(visitor):
    visitor.open(f"?moves={WIN_IN_ONE}")
    visitor.press("a")
    assert visitor.one(".label.best").text.split() == ["wins", "in", "1"]
    assert visitor.all(".column")[2].accessible_name.endswith("wins in 1, best")
    visitor.open(f"?moves={LATE}")
    visitor.one(".label b")
    visitor.press("2")
    visitor.one(".label b")
    worded = [bool(label.text) for label in visitor.all(".label")]
    assert worded == [(LATE + "2").count(column) < 6 for column in "1234567"]


@pytest.mark.parametrize(
    ("query", "key", "status"),
    [
        ("?opponent=easy&moves=121212", "1", "You win!"),
        ("?opponent=easy&moves=121272", "7", "Easy wins!"),
    ],
)
def test_an_ending_has_a_tune_unless_muted(visitor, query, key, status):
    for muted in (False, True):
        visitor.open(query)
        visitor.run(COUNT_NOTES)
        visitor.press("s" * muted + key)
        visitor.until(lambda: visitor.one("#status").text == status)
        drops = len(visitor.moves) - 6
        assert visitor.run("return notes") == (0 if muted else 3 * drops + 4)


def test_two_tabs_keep_their_own_games(visitor):
    visitor.open("?moves=11")
    first = visitor.browser.current_window_handle
    visitor.browser.switch_to.new_window("tab")
    visitor.open("?moves=77")
    visitor.press("6")
    assert visitor.moves == "776"
    visitor.browser.close()
    visitor.browser.switch_to.window(first)
    visitor.press("2")
    visitor.browser.refresh()
    assert visitor.moves == "112" and len(visitor.all(".disc")) == 3


@pytest.mark.parametrize(
    ("query", "cause"), [("?moves=1111111", "move 7"), ("?opponent=nobody", "must be one of")]
)
def test_a_bad_link_leads_to_the_menu_with_the_cause(visitor, query, cause):
    visitor.open(query)
    assert cause in visitor.one("#error").text and visitor.one("#menu").is_displayed()


@pytest.mark.parametrize("way", ["drop", "paste", "file"])
def test_a_record_opens_in_the_review_view(visitor, way, tmp_path):
    text = samples.dump([0, 1, 0, 1, 0, 1, 0], size=(4, 4), names=f"{MARKUP},bob")
    visitor.open()
    if way == "file":
        (tmp_path / "match.txt").write_text(text, encoding="utf-16")
        visitor.one("#file").send_keys(str(tmp_path / "match.txt"))
    else:
        visitor.run(TRANSFER, way, text)
    assert visitor.one(".ending").text == f"{MARKUP} won in 7 moves."
    assert len(visitor.all(".review .cell")) == 16 and not visitor.all("#x")


def test_a_typed_record_that_cannot_be_read_says_why_and_is_kept(visitor):
    visitor.open()
    visitor.one("#record").send_keys("44s")
    visitor.one("#review-text").click()
    visitor.until(lambda: "not a column number" in visitor.one("#error").text)
    assert visitor.one("#record").get_attribute("value") == "44s"


def test_a_phone_fits_every_screen_and_plays_by_touch(visitor):
    command = visitor.browser.execute_cdp_cmd
    phone = {"width": 320, "height": 640, "deviceScaleFactor": 1, "mobile": True}
    command("Emulation.setDeviceMetricsOverride", phone)
    try:
        visitor.open()
        assert visitor.fits
        visitor.open(f"?moves={WIN_IN_ONE}")
        visitor.press("a")
        visitor.one(".label b")
        box = visitor.all(".column")[2].rect
        finger = {"x": box["x"] + 20, "y": box["y"] + 20}
        command("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
        command("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        visitor.until(lambda: visitor.moves == WIN_IN_ONE + "3")
        assert visitor.fits
        visitor.press("r")
        visitor.one(".chart")
        assert visitor.fits
    finally:
        command("Emulation.clearDeviceMetricsOverride", {})


def test_the_html_review_stands_alone_and_steps_through_the_game(visitor, tmp_path):
    record, page = tmp_path / "match.json", tmp_path / "review.html"
    record.write_text(json.dumps(samples.viewer([0, 1] * 3 + [0], (MARKUP, "bob"), size=(4, 4))))
    options = ["--size", "4x4", "--time", "600000", "--html", str(page)]
    assert main(["review", str(record), *options]) == 0
    visitor.browser.get(page.as_uri())
    assert MARKUP in visitor.one("h1").text and MARKUP in visitor.browser.title
    assert not visitor.all("#x, [src], [href]") and len(visitor.all(".chart .bar")) == 8
    assert "gives away a draw" in visitor.one(".comment").text and len(visitor.all(".disc")) == 5
    visitor.one("#show-line").click()
    assert visitor.all(".column")[0].accessible_name.endswith("red, red, red, yellow; full")
    visitor.press(Keys.END)
    assert len(visitor.all(".winning")) == 4
    visitor.press(Keys.HOME + Keys.RIGHT)
    assert len(visitor.all(".disc")) == 1
    visitor.all(".chart .target")[3].click()
    assert visitor.one(".move[aria-current=true]").accessible_name.startswith("Move 4, Yellow")
