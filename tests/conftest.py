"""Fixtures for every test: the command under each build, the shared files, and the closing line."""

import tempfile
from pathlib import Path

import pytest
from support import BUILDS, SHARED
from support.command import Weft
from support.emf import Emf


def pytest_generate_tests(metafunc):
    if "weft" in metafunc.fixturenames:
        builds = BUILDS[:1] if metafunc.definition.get_closest_marker("unsanitized") else BUILDS
        metafunc.parametrize("weft", builds, ids=[build.name for build in builds], indirect=True)


@pytest.fixture
def tmp_path(tmp_path_factory):
    """pytest's own lists all earlier folders in order to number the next, which is quadratic."""
    return Path(tempfile.mkdtemp(dir=tmp_path_factory.getbasetemp()))


@pytest.fixture
def weft(request, tmp_path):
    return Weft(request.param / "weft", tmp_path)


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def emf(shared):
    oracle = Emf()
    yield oracle
    oracle.close()


def pytest_unconfigure(config):
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    if reporter is None or hasattr(config, "workerinput"):
        return
    passed, failed, errors, skipped = (len(reporter.stats.get(k, [])) for k in ("passed", "failed", "error", "skipped"))
    print(f"{passed} passed, {failed + errors} failed" + (f", {skipped} skipped" if skipped else ""))
