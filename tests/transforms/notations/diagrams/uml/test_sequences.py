"""A sequence diagram reads the same from every tool's way of saving it."""

import random

import pytest
from support.uml_outline import outline
from support.uml_tools import TOOLS, Drawing, architect_xmi2, omg, staruml


def save(weft, content, name="diagram.dat"):
    return weft.write(name, content if isinstance(content, bytes) else content.encode())


@pytest.mark.parametrize("tool", TOOLS, ids=lambda tool: tool.__name__)
@pytest.mark.parametrize("seed", range(5))
def test_order_and_nesting_are_as_drawn(weft, tool, seed):
    drawing = Drawing(random.Random(seed))
    assert outline(weft, save(weft, tool(drawing))) == [("Pay", list(drawing.lines()))]


@pytest.mark.parametrize(
    "encode",
    [
        lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
        lambda text: ('<?xml version="1.0" encoding="UTF-16"?>' + text).encode("utf-16"),
        lambda text: ('<?xml version="1.0" encoding="windows-1252"?>' + text).encode("cp1252"),
        lambda text: ("<!-- " + "licence " * 300 + "-->" + text).encode(),
    ],
    ids=["bom-crlf", "utf-16", "windows-1252", "long-comment"],
)
def test_encodings(weft, encode):
    drawing = Drawing(random.Random(1))
    assert outline(weft, save(weft, encode(architect_xmi2(drawing)), "export.xml")) == [("Pay", list(drawing.lines()))]


@pytest.mark.parametrize("tool, name", [(omg, "cut.xmi"), (staruml, "cut.mdj")])
def test_a_truncated_file_is_a_located_error(weft, tool, name):
    text = tool(Drawing(random.Random(1)))
    cut = text[: len(text) // 2].rstrip()
    save(weft, cut, name)
    weft.write("out.uml", "kept")
    error = weft("convert", name, "-o", "out.uml", status=2).stderr
    assert error.startswith(f"{name}:{cut.count(chr(10)) + 1}:") and ": error: " in error
    assert weft.read("out.uml") == "kept"
