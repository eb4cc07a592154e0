"""Fixtures for every test: the command under each build, the shared files, and the closing line."""

import tempfile
from pathlib import Path

import pytest
from support import BUILDS, IS_THOROUGH, SHARED
from support.command import Weft
from support.emf import Emf


# Under transforms, these test readers and algorithms in C. The rest tests Lua, and is sanitized only in a thorough run.
IN_C = (
    "machines/",
    "notations/machines/",
    "notations/generic/",
    "suites/",
    "combinatorial/test_properties",
    "combinatorial/test_command",
    "conformance/test_archives",
    "conformance/test_declarations",
    "conformance/test_deps",
)


def is_sanitized(test):
    _, is_policy, rest = test.nodeid.partition("tests/transforms/")
    return not test.get_closest_marker("unsanitized") and (IS_THOROUGH or not is_policy or rest.startswith(IN_C))


def pytest_generate_tests(metafunc):
    if "weft" in metafunc.fixturenames:
        builds = BUILDS if is_sanitized(metafunc.definition) else BUILDS[:1]
        metafunc.parametrize("weft", builds, ids=[build.name for build in builds], indirect=True)


def pytest_runtest_setup(item):
    if item.get_closest_marker("thorough") and not IS_THOROUGH:
        pytest.skip("make test-all runs it")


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
