"""The board, what is said of it and its buttons are in view, and stay still, on every screen."""

from selenium.webdriver import Keys

from bot.cli import main
from tests.tools.web.visitor import WIN_IN_ONE

SCREENS = [(320, 568), (844, 390), (844, 340), (667, 375), (568, 320), (1280, 800), (1366, 650)]
ESSENTIALS = ".board, .labels, .numbers, #status, .comment, :is(nav, .controls, .console) .button"
MEASURE = """
const shown = (selector) => [...document.querySelectorAll(selector)].filter((e) => e.offsetWidth);
const isCovered = (node, { x, y, right, bottom }) => [[x + 6, y + 6], [right - 6, bottom - 6]]
  .some((point) => !node.contains(document.elementFromPoint(...point)));
const parts = shown(arguments[0]).map((node) => [node, node.getBoundingClientRect()]);
const words = shown(".label *, .numbers span, .comment *, .seat b, .button");
return {
  boxes: parts.map(([, box]) => [box.x, box.y, box.width, box.height]),
  hidden: parts.filter(([node, box]) => !node.matches(".board") && isCovered(node, box)
    || box.right > innerWidth || box.bottom > innerHeight).map(([node]) => node.outerHTML),
  cut: shown("html, #status, .comment, .console .button").filter((node) => (
    node.scrollWidth > node.clientWidth
    || node.matches(":not(html, #status)") && node.scrollHeight > node.clientHeight
  )).map((node) => node.textContent.slice(0, 80)),
  smallest: Math.min(...words.map((node) => parseFloat(getComputedStyle(node).fontSize))),
};
"""


def layouts(visitor):
    """Where the essentials are on each screen. They must be whole, and large enough to read."""
    found = []
    for size in SCREENS:
        visitor.resize(*size)
        layout = visitor.run(MEASURE, ESSENTIALS)
        assert (layout["hidden"], layout["cut"]) == ([], []), size
        assert layout["smallest"] >= 12 and len(layout["boxes"]) > 8, size
        found.append(layout["boxes"])
    return found


def test_a_game(each_visitor):
    visitor = each_visitor
    visitor.open(f"?moves={WIN_IN_ONE}")
    before = layouts(visitor)
    visitor.press("a")
    visitor.one(".label b")
    assert layouts(visitor) == before
    visitor.press("3")
    assert visitor.one("#status").text == "Yellow wins!" and layouts(visitor) == before


def test_a_review_on_9x7(each_visitor):
    visitor = each_visitor
    visitor.open("?size=9x7&moves=5152535&review&at=5")
    visitor.one(".label b")
    before = layouts(visitor)
    visitor.press("9")
    visitor.sees(".comment", "Best")
    assert layouts(visitor) == before


def test_a_review_that_stands_alone(each_visitor, tmp_path):
    visitor, page = each_visitor, tmp_path / "review.html"
    assert main(["review", f"{WIN_IN_ONE}3", "--time", "200", "--html", str(page)]) == 0
    visitor.open(page.as_uri())
    before = layouts(visitor)
    visitor.press(Keys.END)
    assert layouts(visitor) == before


def test_the_menu_and_the_list_fit_a_phones_width(visitor):
    visitor.resize(320, 568)
    visitor.open()
    assert visitor.run("return document.documentElement.scrollWidth") <= 320
    visitor.transfer("paste", "4455\n1212121\n")
    visitor.one(".listed")
    assert visitor.run("return document.documentElement.scrollWidth") <= 320


def test_the_board_and_its_discs_keep_their_colours_when_colours_are_forced(chromium_visitor):
    visitor, send = chromium_visitor, chromium_visitor.browser.execute_cdp_cmd
    paints = """return [[".cell", "::after"], [".disc.first"], [".disc.second"], [".board"]].map(
      ([selector, part]) => getComputedStyle(document.querySelector(selector), part).background)"""
    visitor.open("?moves=44")
    usual = visitor.run(paints)
    send("Emulation.setEmulatedMedia", {"features": [{"name": "forced-colors", "value": "active"}]})
    try:
        assert visitor.run("return matchMedia('(forced-colors: active)').matches")
        assert visitor.run(paints) == usual
    finally:
        send("Emulation.setEmulatedMedia", {"features": []})
