"""Every criterion of every viewpoint finds the fault that is injected for it, and nothing else; JUnit agrees."""

import re
import shutil

import pytest
from support import ROOT
from support.faults import FAULTS
from support.faults.edits import pack
from support.java import findings

CASES = [
    pytest.param(viewpoint, fault, id=f"{viewpoint}/{fault.criterion}")
    for viewpoint, faults in FAULTS.items()
    for fault in faults
]


def listed_criteria(weft):
    blocks = re.findall(r"^(\S+) .*\n((?:  .*\n)+)", weft("conform", "--criteria").stdout, re.M)
    return [f"{viewpoint}/{row.split()[0]}" for viewpoint, rows in blocks for row in rows.splitlines()]


def prepare(weft, java, viewpoint, edits, repack=None):
    """Makes the edited example, and returns the places of its classes."""
    shutil.rmtree(weft.folder)
    shutil.copytree(ROOT / "viewpoints" / viewpoint / "example", weft.folder)
    for edit in filter(None, edits):
        edit(weft.folder)
    if not (weft.folder / "src").exists():
        return []
    java.build(weft.folder / "src", weft.folder / "classes")
    if viewpoint == "install":
        for name in ("web", "store"):
            pack(weft.folder, f"dist/lib/{name}-1.0.jar", f"shop/{name}/*")
        shutil.copy(weft.folder / "shop.conf", weft.folder / "dist")
    elif viewpoint == "multi-tier":
        pack(weft.folder, "lib/data.jar", "shop/data/*")
        pack(weft.folder, "lib/rest.jar", "shop/a*/**/*", "stray/*")
    if repack:
        repack(weft.folder)
    return [] if viewpoint == "install" else sorted(weft.folder.glob("lib/*.jar")) or [weft.folder / "classes"]


def native(weft, classes):
    views = sorted((path.name for path in weft.folder.glob("*.hutn")), reverse=True)
    found = findings(weft, *views, *(f"--classes={path}" for path in classes))
    return [finding["rule"] for finding in found]


def reflection(weft, java, classes):
    """The criteria whose tests fail, and the warning about those that are skipped."""
    warning = weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4).stderr
    (source,) = (weft.folder / "junit").iterdir()
    verdicts = java.junit(source, classes, weft.folder).values()
    failures = [message for verdict, message in verdicts if verdict == "failed"]
    assert all(message.startswith("[") for message in failures), failures
    return {re.match(r"\[(.*?)\]", message)[1] for message in failures}, warning


def test_every_criterion_has_a_fault(weft):
    assert len(FAULTS) == 17
    assert {case.id for case in CASES} == set(listed_criteria(weft))


@pytest.mark.parametrize("viewpoint", FAULTS)
def test_example_conforms(weft, java, viewpoint):
    classes = prepare(weft, java, viewpoint, [])
    assert native(weft, classes) == []
    assert reflection(weft, java, classes)[0] == set()


@pytest.mark.unsanitized
@pytest.mark.parametrize("viewpoint, fault", CASES)
def test_fault_gives_exactly_its_finding(weft, java, viewpoint, fault):
    rule = f"{viewpoint}/{fault.criterion}"
    if fault.given:
        assert native(weft, prepare(weft, java, viewpoint, [fault.given])) == []
    classes = prepare(weft, java, viewpoint, [fault.given, fault.edit], fault.repack)
    assert native(weft, classes) == [rule]
    if not (weft.folder / "other.hutn").exists():
        failed, warning = reflection(weft, java, classes)
        skipped = re.findall(r"[\w-]+", "".join(re.findall(r"are skipped \((.*?)\)", warning)))
        assert failed == ({rule} if fault.declared or fault.criterion not in skipped else set())
