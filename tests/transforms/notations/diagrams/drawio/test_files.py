"""The forms in which draw.io saves a drawing, and the cells in it."""

import base64
import json
import struct
import urllib.parse
import zlib
from xml.sax.saxutils import quoteattr

import pytest
from transforms.notations.diagrams.drawio.sketches import (
    END,
    START,
    Page,
    compressed,
    file_of,
    messages,
    omissions,
    read,
)
from support.text_diagrams import diagrams_of, outline, suite


def greeting(label="héllo + 100%"):
    page = Page()
    page.lifelines("AB")
    page.message(label, 100)
    return page


def png(kind, content):
    chunks = [(b"IHDR", bytes(13)), (kind, content), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(data)) + name + data + bytes(4) for name, data in chunks
    )


def svg(content):
    doctype = '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd">'
    return f'<?xml version="1.0"?>\n{doctype}\n<svg xmlns="http://www.w3.org/2000/svg" content={quoteattr(content)}/>'


PLAIN, PACKED = file_of(greeting().xml()), file_of(compressed(greeting().xml()))
FORMS = {
    "plain.drawio": PLAIN,
    "packed.dio": PACKED,
    "file.xml": "<!-- saved -->" + PACKED,
    "bare.xml": greeting().xml(),
    "plain.drawio.svg": svg(PLAIN),
    "packed.svg": svg(PACKED),
    "base64.svg": svg(base64.b64encode(PACKED.encode()).decode()),
    "text.drawio.png": png(b"tEXt", b"mxfile\0" + urllib.parse.quote(PACKED).encode()),
    "zipped.png": png(b"zTXt", b"mxGraphModel\0\0" + zlib.compress(urllib.parse.quote_plus(PLAIN).encode())),
}


@pytest.mark.parametrize("name", FORMS)
def test_each_form_is_read_alone_and_in_a_folder(weft, name):
    (diagram,) = diagrams_of(weft, weft.write(f"docs/{name}", FORMS[name]))
    assert (diagram["name"], outline(diagram)) == (name.split(".")[0], ["A>B:héllo + 100%"])
    weft.write("docs/logo.svg", "<svg/>")
    weft.write("docs/photo.png", png(b"IDAT", b""))
    assert suite(weft, "docs")[0]["inputs"][0] == "héllo + 100%"


def test_a_folder_gives_a_drawing_once_however_it_was_exported(weft):
    weft.write("docs/a.drawio", file_of(greeting("new").xml()))
    weft.write("docs/a.drawio.svg", svg(PLAIN))
    weft.write("docs/a.png", FORMS["text.drawio.png"])
    assert {test["inputs"][0] for test in suite(weft, "docs")} == {"new"}


def test_pages_name_their_diagrams(weft):
    path = weft.write("shop.drawio", file_of(*[greeting().xml()] * 2, "", names=["Pay", "Seite-2", "Empty"]))
    result = weft("info", path, "--format", "json")
    assert ([diagram["name"] for diagram in json.loads(result.stdout)["diagrams"]], result.stderr) == (
        ["Pay", "shop 2"],
        "",
    )


def test_a_broken_page_is_an_omission_and_stops_no_other(weft):
    path = weft.write("d.drawio", file_of("AAAA////", compressed(greeting().xml()), compressed("<mxGraphModel>")))
    assert len(diagrams_of(weft, path)) == 1
    first, second = omissions(weft, path)
    assert first == (1, "the compressed page is damaged")
    assert second[0] == 3 and second[1].startswith("the packed drawing is damaged: ")


@pytest.mark.parametrize(
    "name, content, complaint",
    [
        ("a.drawio", file_of("not base64"), "1:9: error: the compressed page is damaged"),
        ("b.drawio", file_of(compressed("a" * (33 << 20))), "1:9: error: the drawing unpacks past the limit of 32 MiB"),
        ("c.drawio", "<html/>", "1:1: error: this is no draw.io diagram: it starts with <html>"),
        ("d.drawio", file_of("<mxGraphModel><mxCell/></mxGraphModel>"), "1:9: error: the page has no <root>"),
        (
            "e.drawio",
            PLAIN.replace('id="1" parent="0"', 'id="1" parent="A"'),
            "3:1: error: the cell '1' lies inside itself",
        ),
        ("f.svg", "<svg/>", "1:1: error: this picture holds no draw.io diagram"),
        ("g.png", png(b"tEXt", b"Title\0x")[:-14], "1:1: error: this picture holds no draw.io diagram"),
    ],
    ids=lambda value: value[:8] if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_place(weft, name, content, complaint):
    weft.write(name, content)
    assert weft("info", name, status=2).stderr.startswith(f"{name}:{complaint}")


def test_hidden_layers_are_left_out_and_groups_move_their_members(weft):
    page = greeting("first")
    page.add("", id="shown", parent="0")
    page.add("", id="hidden", parent="0", visible=0)
    page.line((100, 150), (300, 150), "draft", parent="hidden")
    page.shape("", 100, 300, 200, 50, "group", id="outer", parent="shown")
    page.shape("", 0, 20, 200, 30, "group", id="inner", parent="outer")
    page.line((200, 0), (0, 0), "third", parent="inner")
    page.message("second", 310)
    assert messages(weft, page) == ["A>B:first", "A>B:second", "B>A:third"]


def test_labels_are_read_as_they_are_drawn(weft):
    page = greeting("<b>as typed</b>")
    page.message('<div><font color="red">get</font>&nbsp;List&lt;T&gt;</div><div>now<br/></div>', 150, style="html=1;")
    arrow = page.message("", 200)
    page.add('<mxGeometry relative="1" as="geometry"/>', value="child", style="edgeLabel;", vertex=1, parent=arrow)
    page.message("", 250)
    wrapper = '<object id="o" label="pay %sum% %none%" sum="12" placeholders="1" expect="a receipt">'
    page.cells[-1] = wrapper + page.cells[-1] + "</object>"
    diagram = read(weft, page)
    assert outline(diagram) == ["A>B:<b>as typed</b>", "A>B:get List<T> now", "A>B:child", "A>B:pay 12 %none%"]
    assert diagram["items"][3]["notes"][0]["text"] == "expect: a receipt"


@pytest.mark.parametrize(
    "key, source", [("plantUmlData", "@startuml\nA -> B : hi\n@enduml"), ("mermaidData", "sequenceDiagram\nA->>B: hi")]
)
def test_an_inserted_picture_is_read_from_its_text(weft, key, source):
    page = Page()
    page.shape("", 0, 0, style="shape=image;")
    page.cells[-1] = f'<UserObject id="u" {key}={quoteattr(json.dumps({"data": source}))}>{page.cells[-1]}</UserObject>'
    assert messages(weft, page) == ["A>B:hi"]


def long_sequence(size):
    page = Page()
    page.lifelines("AB", height=100 * size + 100)
    for y in range(100, 100 * size + 100, 100):
        page.shape("opt", 60, y - 40, 300, 80, "shape=umlFrame;", id=f"f{y}")
        page.shape("", 295, y, 10, 30)
        page.message("", y)
        page.text(f"m{y}", 200, y - 10)
    return page


def long_flow(size):
    page = Page()
    page.shape("", 35, 10, 30, 30, START)
    for y in range(100, 100 * size + 100, 100):
        page.shape(f"a{y}", 0, y)
        page.line((50, y - 60), (50, y))
        page.text("then", 80, y - 30)
    page.shape("", 35, 100 * size + 100, 30, 30, END)
    return page


# Prints how many items the loops and list methods of the reader visit, and how many steps it finds.
COUNT_WORK = """
    local work, each, lists = 0, ipairs({}), getmetatable(weft.list())
    local function counted(list, index)
      work = work + 1
      return each(list, index)
    end
    ipairs = function(list) return counted, list, 0 end
    local walks = require("weft.strings").set("select reject collect exists any includes sortBy groupBy indexBy union")
    local methods = setmetatable({}, { __index = lists.__index })
    lists.__index = function(list, name)
      work = work + (walks[name] and #list or 0)
      return methods[name]
    end
    local model = weft.load("d.drawio")
    print(work, #model:all("Message") + #model:all("Action") + #model:all("State"))
"""


@pytest.mark.unsanitized
@pytest.mark.parametrize("draw", [long_sequence, long_flow])
def test_reading_takes_work_in_step_with_the_cells(weft, draw):
    works = []
    for size in (500, 4000):
        weft.write("d.drawio", file_of(draw(size).xml()))
        work, steps = map(int, weft.script(COUNT_WORK, "--unconfined").stdout.split())
        assert steps == size and work > size
        works.append(work)
    assert works[1] < 16 * works[0]


@pytest.mark.thorough
@pytest.mark.unsanitized
@pytest.mark.parametrize("draw", [long_sequence, long_flow])
def test_no_loop_that_is_not_counted_is_quadratic(weft, draw):
    weft.write("d.drawio", file_of(draw(16000).xml()))
    weft("info", "d.drawio", preexec_fn=weft.within(20))


@pytest.mark.unsanitized
def test_a_heap_of_shapes_is_refused(weft):
    page = Page()
    for number in range(5000):
        page.line(page.shape(f"s{number}", 0, 0), (50, 50))
    weft.write("d.drawio", file_of(page.xml()))
    assert "error: too many shapes lie on top of each other here" in weft("info", "d.drawio", status=2).stderr
