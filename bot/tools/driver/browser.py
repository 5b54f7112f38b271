"""Starting Chromium, and making sure that it closes."""

from __future__ import annotations

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from selenium.common.exceptions import TimeoutException, WebDriverException
from selenium.webdriver.chrome.options import Options
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.chrome.webdriver import WebDriver
from urllib3.exceptions import HTTPError

from bot.errors import ResourceError

_BROWSERS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
_QUIET_FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-dev-shm-usage",
    "--window-size=1280,900",
)


def find_programs() -> tuple[str, str]:
    """The browser and its driver. Selenium would download any that it was not given."""
    return (
        _find("Chromium or Chrome", "FOURCAST_BROWSER", _BROWSERS),
        _find("ChromeDriver", "FOURCAST_CHROMEDRIVER", ("chromedriver",)),
    )


@contextmanager
def open_browser(headless: bool = True) -> Iterator[WebDriver]:
    """A browser with an empty profile. Its failures come out as ResourceError."""
    options = Options()
    options.binary_location, driver_path = find_programs()
    flags = [*_QUIET_FLAGS]
    if headless:
        flags.append("--headless")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--no-sandbox")  # Chromium does not start as root without it
    options.page_load_strategy = "eager"  # a slow advertisement should not hold up the game
    options.unhandled_prompt_behavior = "accept"  # pages announce results with alert()
    doing = "did not start"
    try:
        with ExitStack() as cleanup:
            folder = tempfile.TemporaryDirectory(prefix="fourcast-", ignore_cleanup_errors=True)
            flags.append(f"--user-data-dir={cleanup.enter_context(folder)}")
            for flag in flags:
                options.add_argument(flag)
            browser = WebDriver(options, Service(driver_path))
            cleanup.callback(browser.quit)
            doing = "failed"
            yield browser
    except TimeoutException:
        raise ResourceError("the page froze: it did not answer within the time-out") from None
    except WebDriverException as error:
        raise ResourceError(f"the browser {doing}: {first_line(error)}") from None
    except HTTPError:
        raise ResourceError(f"the browser {doing}: its driver stopped answering") from None


def first_line(error: WebDriverException) -> str:
    """Selenium's message without its stack trace and its link."""
    return (error.msg or type(error).__name__).splitlines()[0].split("; For documentation")[0]


def _find(program: str, setting: str, names: tuple[str, ...]) -> str:
    chosen = os.environ.get(setting)
    for name in (chosen,) if chosen else names:
        if path := shutil.which(name):
            return path
    if chosen:
        raise ResourceError(f"{setting} names {chosen}, which is not a program")
    raise ResourceError(f"{program} is not on PATH: install it, or set {setting} to its path")
