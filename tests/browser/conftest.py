import os

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driver import CHROMIUM, QUIET, Dashboard, served, streamlit_run


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        # CI must run these tests; anyone else is told why they did not run.
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "No Chromium or Chrome on the PATH. Install one, or name it in CHROMIUM."
        )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest.fixture(scope="package")
def server(browser):
    with served(streamlit_run()) as server:
        yield server


@pytest.fixture(scope="package")
def address(server):
    return server.address


@pytest.fixture
def visit(browser, address):
    """Opens the dashboard for a new visitor, and afterwards checks how it behaved."""
    visits = []

    def visit(url=address, **look):
        visits.append(Dashboard(browser, url, **look))
        return visits[-1]

    yield visit
    exceptions = [each.page.get_by_test_id("stException").count() for each in visits]
    for each in visits:
        each.context.close()
    assert not any(exceptions)
    for each in visits:
        assert not each.errors
        assert all(url.startswith((address, "blob:", "data:")) for url in each.requests)
