"""The fixtures of the generated tests."""

import warnings
from datetime import datetime, timezone

import pytest
import web_settings
from web import Web
from web_browsers import Browsers, Unavailable


@pytest.fixture(scope="session")
def browsers():
    running = Browsers()
    yield running
    running.close()


@pytest.fixture
def browser():
    """A test for another browser has a parameter of this name."""
    return web_settings.BROWSER


@pytest.fixture
def web(request, browsers, browser):
    def open_browser():
        try:
            return browsers.open(browser)
        except Unavailable as reason:
            pytest.skip(str(reason))

    def warn(message):
        request.node.user_properties.append(("weft-warning", message))
        warnings.warn(message)

    request.node.user_properties.append(("weft-engine", web_settings.ENGINE))
    request.node.user_properties.append(("weft-time", datetime.now(timezone.utc).isoformat(timespec="milliseconds")))
    return Web(open_browser, warn)


@pytest.hookimpl(trylast=True)
def pytest_runtest_call(item):
    """Runs after a test that has passed, so that a failed tear-down never hides an earlier failure."""
    if "web" in getattr(item, "funcargs", {}):
        item.funcargs["web"].raise_late_failure()
