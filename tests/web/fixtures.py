"""A real server and a real browser, for the tests of the page and of the driver."""

import os
import subprocess
import sys

import pytest

from bot.driver.browser import find_programs, open_browser
from bot.errors import ResourceError


@pytest.fixture(scope="session")
def chromium():
    try:
        return find_programs()
    except ResourceError as error:
        if os.environ.get("CI") == "true":
            pytest.fail(f"CI must run the browser tests: {error}")
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def browser(chromium):
    with open_browser() as browser:
        yield browser


@pytest.fixture(scope="session")
def site():
    command = [sys.executable, "-m", "bot", "serve", "--port", "0", "--time", "100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()
