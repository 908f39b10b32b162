import os
import shutil

import pytest
from playwright.sync_api import sync_playwright
from selenium import webdriver

from tests.browser.driver import CHROMIUM, QUIET, Dashboard, served, streamlit_run


def require(program, remedy):
    """CI must run these tests; anyone else is told why they did not run."""
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(remedy)


@pytest.fixture(scope="package")
def browser():
    require(CHROMIUM, "No Chromium or Chrome on the PATH. Install one, or name it in CHROMIUM.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture
def firefox(tmp_path):
    """Through Selenium, since Playwright needs its own build. It downloads into `tmp_path`."""
    program, driver = (
        shutil.which("firefox-esr") or shutil.which("firefox"),
        shutil.which("geckodriver"),
    )
    require(program and driver, "Firefox and geckodriver are not both on the PATH.")
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    for argument in "--headless", "--width=1366", "--height=900":
        options.add_argument(argument)
    options.set_preference("browser.download.folderList", 2)  # the folder named next
    options.set_preference("browser.download.dir", str(tmp_path))
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as firefox:
        yield firefox


@pytest.fixture(scope="package")
def server(browser):
    with served(streamlit_run()) as server:
        yield server


@pytest.fixture(scope="package")
def address(server):
    return server.address


@pytest.fixture(scope="package")
def warm_tab(browser, address):
    """Each test's first visit borrows it: a new tab takes seconds to compile the scripts."""
    return Dashboard(browser, address)


@pytest.fixture
def visit(browser, address, warm_tab):
    """Opens the dashboard for a new visitor, and afterwards checks how it behaved."""
    visits = []

    def visit(url=address, **look):
        is_own_tab = visits or look
        visits.append(Dashboard(browser, url, **look) if is_own_tab else warm_tab.anew(url))
        return visits[-1]

    yield visit
    exceptions = [each.page.get_by_test_id("stException").count() for each in visits]
    for each in set(visits) - {warm_tab}:
        (each.page if each.context is warm_tab.context else each.context).close()
    assert not any(exceptions)
    for each in visits:
        assert not each.errors
        assert all(url.startswith((address, "blob:", "data:")) for url in each.requests)
