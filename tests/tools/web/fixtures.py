"""A real server and real browsers, shared by every test that needs them."""

import os
import shutil
import subprocess
import sys

import pytest

from bot.errors import ResourceError

# Beyond what geckodriver turns off, so that Firefox talks to nothing but our server.
_QUIET_FIREFOX = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.trr.mode": 5,
    "network.proxy.type": 0,
    "dom.push.connection.enabled": False,
    "browser.region.network.url": "",
    "media.gmp-manager.updateEnabled": False,
}


@pytest.fixture(scope="session")
def chromium():
    from bot.tools.driver.browser import find_programs

    try:
        return find_programs()
    except ResourceError as error:
        if os.environ.get("CI") == "true":
            pytest.fail(f"CI must run the browser tests: {error}")
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def shared_browser(chromium):
    from bot.tools.driver.browser import open_browser

    with open_browser() as browser:
        yield browser


@pytest.fixture
def browser(shared_browser):
    """With time to load, whatever an earlier test of time-outs has left."""
    shared_browser.set_page_load_timeout(60)
    shared_browser.set_script_timeout(60)
    return shared_browser


@pytest.fixture(scope="session")
def firefox():
    from selenium.webdriver import Firefox, FirefoxOptions, FirefoxService

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    driver = shutil.which(os.environ.get("FOURCAST_GECKODRIVER", "geckodriver"))
    if not (program and driver):
        if driver and os.environ.get("CI") == "true":
            pytest.fail("CI must run the tests in Firefox, which is not on PATH")
        pytest.skip("Firefox and geckodriver are not both on PATH")
    options = FirefoxOptions()
    options.binary_location = program
    options.enable_bidi = True  # for a window smaller than Firefox's least
    options.add_argument("-headless")
    for name, value in _QUIET_FIREFOX.items():
        options.set_preference(name, value)
    with Firefox(options, FirefoxService(driver)) as browser:
        yield browser


@pytest.fixture
def without_animation(browser):
    calm = [{"name": "prefers-reduced-motion", "value": "reduce"}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": calm})
    yield
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": []})


@pytest.fixture(scope="session")
def site():
    command = [sys.executable, "-m", "bot", "serve", "--port", "0", "--time", "100"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().split()[-1]
        finally:
            server.terminate()
