import shutil

import pytest
from support import ROOT
from support.java import Java


@pytest.fixture(scope="session")
def java(tmp_path_factory):
    server = Java(tmp_path_factory.mktemp("java"))
    yield server
    server.close()


@pytest.fixture
def example(weft, java):
    """Copies a viewpoint's example into the test's folder, and compiles it into `classes`."""

    def copy(viewpoint):
        shutil.copytree(ROOT / "viewpoints" / viewpoint / "example", weft.folder, dirs_exist_ok=True)
        if (weft.folder / "src").exists():
            java.build(weft.folder / "src", weft.folder / "classes")

    return copy
