"""Every criterion of every viewpoint finds the fault that is injected for it, and nothing else; JUnit agrees."""

import re

import pytest
from support import IS_THOROUGH
from support.faults import FAULTS
from support.faults.project import options, prepare
from support.java import findings

CASES = [
    pytest.param(viewpoint, fault, id=f"{viewpoint}/{fault.criterion}")
    for viewpoint, faults in FAULTS.items()
    for fault in faults
]


def listed_criteria(weft):
    blocks = re.findall(r"^(\S+) .*\n((?:  .*\n)+)", weft("conform", "--criteria").stdout, re.M)
    return [f"{viewpoint}/{row.split()[0]}" for viewpoint, rows in blocks for row in rows.splitlines()]


def native(weft, classes):
    views = sorted((path.name for path in weft.folder.glob("*.hutn")), reverse=True)
    found = findings(weft, *views, *options(classes))
    return [finding["rule"] for finding in found]


def generated(weft, java, classes):
    """The criteria whose tests fail, those whose tests say that they cannot judge, and why any are skipped."""
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    (source,) = (weft.folder / "junit").iterdir()
    failed, unjudged, skipped = set(), set(), []
    for verdict, message in java.junit(source, classes, weft.folder).values():
        if verdict == "failed":
            rule, cannot_judge = re.match(r"(?:\[(.*?)\] )?(not checked: )?", message).groups()
            assert rule or cannot_judge, message
            (unjudged if cannot_judge else failed).add(rule or message)
        elif verdict == "skipped":
            skipped.append(message)
    return failed, unjudged, skipped


def native_only(weft, viewpoint):
    """The JDK reads no YAML, so the tests of a deployment view can only look for its descriptors."""
    if viewpoint != "deployment":
        return set()
    rows = re.search(r"^deployment .*\n((?:  .*\n)+)", weft("conform", "--criteria").stdout, re.M)[1].splitlines()
    ids = {row.split()[0] for row in rows if row.split()[2] != "views"} - {"descriptor"}
    return {f"deployment/{each}" for each in ids}


def test_every_criterion_has_a_fault(weft):
    assert len(FAULTS) == 17
    assert {case.id for case in CASES} == set(listed_criteria(weft))


@pytest.mark.parametrize("viewpoint", FAULTS)
def test_example_conforms(weft, java, viewpoint):
    classes = prepare(weft, java, viewpoint, [])
    assert native(weft, classes) == []
    failed, unjudged, skipped = generated(weft, java, classes)
    assert failed == set()
    assert unjudged <= native_only(weft, viewpoint)
    assert all(reason.startswith("waived") for reason in skipped), skipped


@pytest.mark.unsanitized
@pytest.mark.parametrize("viewpoint, fault", CASES)
def test_fault_gives_exactly_its_finding(weft, java, viewpoint, fault):
    """Compiling a JUnit class is slow, so that is done for every third fault unless the run is thorough."""
    rule = f"{viewpoint}/{fault.criterion}"
    if fault.given:
        assert native(weft, prepare(weft, java, viewpoint, [fault.given])) == []
    classes = prepare(weft, java, viewpoint, [fault.given, fault.edit], fault.repack)
    assert native(weft, classes) == [rule]
    if (weft.folder / "other.hutn").exists():
        # A criterion between views has no test. It is checked when the tests are written.
        assert [each["rule"] for each in findings(weft, "view.hutn", "other.hutn", "--junit", "junit")] == [rule]
        return
    if not IS_THOROUGH and FAULTS[viewpoint].index(fault) % 3:
        return
    failed, unjudged, _ = generated(weft, java, classes)
    if rule in native_only(weft, viewpoint):
        assert failed == set() and rule in unjudged
    elif findings(weft, "view.hutn", *options(classes))[0]["category"] == "not-checked":
        assert failed == set() and unjudged
    else:
        assert failed == {rule}
