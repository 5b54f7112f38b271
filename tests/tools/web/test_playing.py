"""A game on the page, played as a person would play it."""

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

from tests.tools.web.visitor import WIN_IN_ONE

LATE = "44444333313347557776555766571112"
COUNT_NOTES = """
window.notes = 0;
const start = OscillatorNode.prototype.start;
OscillatorNode.prototype.start = function (when) { window.notes++; start.call(this, when); };
"""


def test_from_the_menu_to_a_game_in_the_second_seat(each_visitor):
    visitor = each_visitor
    visitor.open()
    for selector in ("[value=easy]", "[name=seat][value='2']", "#start"):
        visitor.click(selector)
    visitor.until(lambda: visitor.one("#status").text == "Your move")
    assert len(visitor.moves) == 1 and not visitor.one("#undo").is_enabled()
    visitor.click(".column", 6)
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
    visitor.click("#back-to-game")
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
    visitor.set_calm(False)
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
    worded = [bool(label.text) for label in visitor.all(".slot")]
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
        assert visitor.run("return window.notes") == (0 if muted else 3 * drops + 4)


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
    visitor.reload()
    assert visitor.moves == "112" and len(visitor.all(".disc")) == 3


def test_a_label_or_a_number_plays_its_column_and_a_full_one_says_so(visitor):
    visitor.open("?moves=111111")
    visitor.press("a")
    visitor.one(".label b")
    visitor.click(".label", 1)
    visitor.click(".numbers span", 4)
    visitor.click(".column", 0)
    assert visitor.moves == "11111135" and visitor.one(".refusal").text == "Column 1 is full"


def test_a_game_on_9x7_is_played_analysed_and_reviewed(visitor):
    visitor.open()
    for selector in ("[data-size='9x7']", "[value=easy]", "#start"):
        visitor.click(selector)
    visitor.press("a8")
    visitor.until(lambda: len(visitor.moves) == 2 and visitor.count(".label.estimate") >= 5)
    assert visitor.count(".label") == 9  # the proof of 9x7 decides a few
    assert all(label.text.endswith("%") for label in visitor.all(".label.estimate"))
    assert visitor.count(".cell") == 63 and visitor.query["size"] == "9x7"
    visitor.press("r")
    visitor.one(".chart")
    assert visitor.count(".review .cell") == 63 and visitor.count(".move") == 2


def test_the_stars_on_9x7_agree_with_the_labels_and_with_their_mirror_images(visitor):
    visitor.open("?size=9x7&moves=5555")
    visitor.press("a")
    visitor.one(".label.best")
    labels = [
        (label.text, "best" in label.get_attribute("class")) for label in visitor.all(".label")
    ]
    starred = {text for text, is_best in labels if is_best}
    assert labels == labels[::-1] and len(labels) == 9 and len(starred) == 1
    assert all(is_best for text, is_best in labels if text in starred)


def test_five_in_a_row_from_the_menu_to_a_review(visitor):
    visitor.open()
    Select(visitor.one("[name=connect]")).select_by_visible_text("5")
    for selector in ("[value=friend]", "#start"):
        visitor.click(selector)
    visitor.press("1122334")
    assert visitor.one("#status").text == "Yellow to move" and visitor.query["connect"] == "5"
    visitor.press("45r")
    assert visitor.one(".ending").text == "Red won in 9 moves."
    visitor.press(Keys.END)
    assert visitor.count(".review .disc.winning") == 5


def test_a_board_of_more_than_nine_columns(visitor):
    visitor.open("?size=12x5&moves=12,11")
    visitor.press("0")
    visitor.reload()
    assert visitor.moves == "12,11,10" and visitor.count(".disc") == 3


def test_a_double_click_is_one_press(each_visitor):
    visitor = each_visitor
    visitor.open()
    visitor.click("[value=friend]")
    play = visitor.one("#start")
    ActionChains(visitor.browser, 0).move_to_element_with_offset(
        play, -60, 0
    ).double_click().perform()
    assert visitor.one("#game").is_displayed() and visitor.moves == ""
    assert visitor.count(".column:hover") == 1
    ActionChains(visitor.browser, 0).double_click(visitor.all(".column")[0]).perform()
    assert visitor.moves == "1"
    visitor.press("234")
    ActionChains(visitor.browser, 0).double_click(visitor.one("#undo")).perform()
    assert visitor.moves == "12"


def test_a_double_tap_or_a_held_key_is_one_press(chromium_visitor):
    visitor, send = chromium_visitor, chromium_visitor.browser.execute_cdp_cmd
    visitor.resize(320, 568)
    visitor.open("?moves=")
    visitor.run("window.clicks = 0; addEventListener('pointerup', () => clicks++, true)")
    box, now = visitor.all(".column")[2].rect, visitor.run("return Date.now() / 1000")
    for delay in (0, 0.15, 0.5):  # a finger may be slow, and land far from where it did
        finger = [{"x": box["x"] + 20, "y": box["y"] + 20 + 200 * delay}]
        for kind, points in (("touchStart", finger), ("touchEnd", [])):
            touch = {"type": kind, "touchPoints": points, "timestamp": now + delay}
            send("Input.dispatchTouchEvent", touch)
    visitor.until(lambda: visitor.run("return clicks") == 3 and visitor.moves)
    visitor.press(Keys.RIGHT)
    for key, text in (("Enter", "\r"), ("7", "7")):
        for repeat in (False, True, True):
            held = {"type": "keyDown", "key": key, "text": text, "autoRepeat": repeat}
            send("Input.dispatchKeyEvent", held)
    assert visitor.moves == "347"
