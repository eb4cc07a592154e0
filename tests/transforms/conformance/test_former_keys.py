"""A line that Weft 0.1.0 wrote to a baseline still accepts its fault, though that is now told in other findings."""

import pytest
from support.both_checks import compile_classes, errors

pytestmark = pytest.mark.unsanitized

CLASSES = {
    "p.Mark": "@interface Mark {} class S1 {} class S2 {}",
    "p.R": """class R { void save() {} void drop() {} }
      class Writer { R r; void show() { put(); r.drop(); } void put() { r.save(); } }""",
    "p.G": """class G { static int n; } class A { String out() { G.n++; return null; } }
      class B { void in(Integer i) { G.n++; } } class C { int n = G.n; }""",
    "p.E": "class E {} class Bus {} class X { void on(E e) {} static class Inner { void on(E e) {} } }",
}
VIEWS = """
Aspects { Module "m" { class: "p.S*" } Aspect "tx" { class: "p.Mark" marker: "p.Mark" crosscuts: Module "m" } }
SharedData { Repository "r" { class: "p.R" writes: "save", "drop" } DataAccessor "w" { class: "p.Writer"
      attachments: DataRead "show" { repository: Repository "r" }, DataWrite "put" { repository: Repository "r" } } }
PipeAndFilter { Filter "a" { class: "p.A" ports: OutputPort "out" { type: "String" } }
      Filter "b" { class: "p.B" ports: InputPort "in" { type: "String" } } Filter "c" { class: "p.C" }
      Pipe "p" { from: OutputPort "out" to: InputPort "in" } }
PublishSubscribe { Distributor "bus" { class: "p.Bus" } Event "e" { class: "p.E" } Component "x" { class: "p.X" } }
"""
BASELINE = """# weft baseline, format 1. --prune-baseline drops the findings that are fixed; nothing adds any.
aspects/marker tx m
pipe-and-filter/data-type p
pipe-and-filter/shared-state p.G.n
publish-subscribe/undeclared-handler x e on
shared-data/read-only w/show r
"""


def test_a_line_accepts_all_the_findings_that_it_stood_for(weft, java):
    compile_classes(weft, java, CLASSES)
    counts = {criterion: len(messages) for criterion, messages in errors(weft, VIEWS).items()}
    assert counts == {"marker": 2, "data-type": 1, "shared-state": 3, "undeclared-handler": 2, "read-only": 2}
    weft.write("baseline", BASELINE)
    assert errors(weft, VIEWS, "--baseline", "baseline") == {}
