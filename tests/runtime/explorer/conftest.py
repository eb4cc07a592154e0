"""`serve(FILE, ...)` starts the explorer; `explore(FILE, ...)` opens its page too. Mark browser tests `unsanitized`."""

import shutil

import pytest
from support.explorer import Page, Server, start_chromium


@pytest.fixture
def serve(weft):
    servers = []

    def start(*arguments):
        servers.append(Server(weft, *arguments, "--no-open"))
        return servers[-1]

    yield start
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def chromium():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("chromium or its driver is absent")
    driver = start_chromium()
    yield driver
    driver.quit()


@pytest.fixture
def explore(weft, serve, chromium):
    yield lambda *arguments: Page(chromium, serve(*arguments), weft.folder / "downloads")
    errors = [entry["message"] for entry in chromium.get_log("browser")]
    chromium.get("about:blank")
    assert not errors
