"""Sequence diagrams in draw.io."""

from transforms.notations.diagrams.drawio.sketches import (
    DASHED,
    LIFELINE,
    Page,
    file_of,
    messages,
    omissions,
    read,
    read_all,
    skipped,
)
from support.text_diagrams import outline, suite

FRAME = "shape=umlFrame;"


def row(names="ABC"):
    page = Page()
    page.lifelines(names)
    return page


def test_arrows_that_are_attached_without_a_height_keep_the_order_of_the_file(weft):
    page = row()
    for source, target, label in ["CB1", "AB2", "BA3"]:
        page.line(source, target, label)
    assert messages(weft, page) == ["C>B:1", "A>B:2", "B>A:3"]


def test_arrows_are_ordered_by_where_they_are_drawn(weft):
    page = row()
    page.shape("", 45, 200, 10, 100, "perimeter=orthogonalPerimeter;", id="bar", parent="B")
    page.line("bar", "A", "bottom of the bar", "exitX=0;exitY=1;")
    page.line("A", "C", "waypoint", "edgeStyle=elbowEdgeStyle;elbow=vertical;", via=[(200, 250)])
    page.line("A", "bar", "top of the bar", "entryX=0;entryY=0;")
    page.message("onward", 99, 300, 500)
    page.message("level", 100)
    assert messages(weft, page) == [
        "A>B:level",
        "B>C:onward",
        "A>B:top of the bar",
        "A>C:waypoint",
        "B>A:bottom of the bar",
    ]


def test_kinds_of_message(weft):
    page = row()
    page.shape("D", 650, 330, 100, 200, LIFELINE)
    page.shape("", 685, 485, 30, 30, "shape=umlDestroy;")
    page.message("short", 100, 112, 250)
    page.message("reversed", 130, style="startArrow=open;endArrow=none;dashed=1;")
    page.message("async", 160, style="endArrow=open;")
    page.line((305, 190), (305, 210), "self", via=[(340, 190), (340, 210)])
    page.message("found", 240, 30, 100, "startArrow=oval;")
    page.message("lost", 270, 300, 420, "endArrow=oval;")
    page.line((80, 100), (80, 300), "{5 ms}", "startArrow=open;endArrow=open;")
    page.message("new", 350, 500, 650, "dashed=1;")
    page.message("close", 500, 500, 700)
    diagram = read(weft, page)
    assert list(zip(outline(diagram), [item.get("sort") for item in diagram["items"]])) == [
        ("A>B:short", None),
        ("B>A:reversed", "reply"),
        ("A>B:async", "asynchCall"),
        ("B>B:self", None),
        (">A:found", None),
        ("B>:lost", None),
        ("C>D:new", "createMessage"),
        ("C>D:close", "deleteMessage"),
    ]


def test_hand_made_lifelines_and_loose_labels(weft):
    page = Page()
    page.shape("", 85, 0, 30, 50, "shape=umlActor;", id="user")
    page.text("User", 100, 62)
    page.shape(":Shop", 250, 20)
    page.shape(":Shop", 250, 400, id="foot")
    page.line((100, 400), (101, 75), style=DASHED)
    page.line(":Shop", (300, 120), style=DASHED)
    page.shape("", 290, 120, 20, 100)
    page.line((300, 220), "foot", style=DASHED)
    for label, y, start, end in [("order", 130, 100, 290), ("bill", 160, 290, 100), ("pay", 300, 100, 300)]:
        page.message("", y, start, end)
        page.text(label, 200, y - 12)
    diagram = read(weft, page)
    assert [(line["name"], line.get("actor")) for line in diagram["lifelines"]] == [("User", True), (":Shop", None)]
    assert outline(diagram) == ["user>:Shop:order", ":Shop>user:bill", "user>:Shop:pay"]


def test_labels_may_stand_below_their_arrows(weft):
    page = row("AB")
    for label, y in [("first", 100), ("second", 126)]:
        page.message("", y)
        page.text(label, 200, y + 12)
    assert messages(weft, page) == ["A>B:first", "A>B:second"]


def test_each_diagram_has_its_own_side_for_labels(weft):
    page = row("AB")
    page.lifelines("AB", y=800)
    for number in range(8):
        page.message("", 100 + 30 * number)
        page.text(f"under {number}", 200, 120 + 30 * number)
        page.message("", 900 + 30 * number)
        page.text(f"over {number}", 200, 884 + 30 * number)
    assert [outline(diagram) for diagram in read_all(weft, page)] == [
        [f"A>B:under {number}" for number in range(8)],
        [f"A800>B800:over {number}" for number in range(8)],
    ]


def test_a_guard_is_no_label_of_the_arrow_above_its_frame(weft):
    page = row("AB")
    page.message("", 100)
    page.shape("opt", 60, 125, 300, 70, FRAME)
    page.text("in stock", 200, 138)
    page.message("ship", 165)
    assert messages(weft, page) == ["A>B:", ("opt", ("in stock", ["A>B:ship"]))]


def test_a_loose_text_is_a_note_unless_an_arrow_near_it_is_blank(weft):
    page = row()
    page.message("order", 100)
    page.text("thinks it over", 420, 170)
    page.shape("B", 250, 550, id="foot")
    assert [note["text"] for note in read(weft, page)["notes"]] == ["thinks it over"]
    assert skipped(weft, page) == []
    page.message("", 230)
    assert skipped(weft, page) == ["the text 'thinks it over': it labels no arrow, though one near it has no label"]


def test_labelled_lines_that_are_no_messages_are_reported(weft):
    page = row("AB")
    page.message("order", 100)
    page.line((80, 100), (80, 200), "{5 ms}", "startArrow=open;endArrow=open;")
    page.line((0, 300), (400, 300), "next day", DASHED)
    assert skipped(weft, page) == [
        "the arrow '{5 ms}': it runs along a lifeline, and is no message",
        "the line 'next day': it is no message",
    ]
    page.message("bill", 400, 300, 100, DASHED)
    read(weft, page, omitted=["the line 'bill' joins two lifelines, and has no arrowhead"])


def test_fragments_nest_and_keep_their_empty_operands(weft):
    page = row()
    page.shape("sd Pay", 0, -40, 620, 660, FRAME)
    page.shape("loop [3 times]", 40, 60, 540, 380, FRAME)
    page.shape("alt", 60, 100, 500, 320, FRAME)
    page.text("[card]", 170, 115)
    page.message("charge", 150)
    page.shape("opt", 250, 170, 290, 70, FRAME)
    page.text("large sum", 380, 182)
    page.message("ask", 220, 300, 500)
    page.line((60, 260), (560, 260), style=DASHED)
    page.text("[free]", 170, 275)
    page.shape("[else]", 60, 320, 500, 4, "shape=line;dashed=1;")
    page.message("refuse", 370, 300, 100)
    page.shape("ref", 60, 470, 280, 60, FRAME)
    page.text("Log out", 200, 505)
    diagram = read(weft, page)
    card = ["A>B:charge", ("opt", ("large sum", ["B>C:ask"]))]
    choice = ("alt", ("card", card), ("free", []), ("else", ["B>A:refuse"]))
    assert (diagram["name"], outline(diagram)) == ("Pay", [("loop", ("3 times", [choice])), "ref Log out"])
    assert [lifeline["name"] for lifeline in diagram["items"][1]["covered"]] == ["A", "B"]


def test_frames_as_people_improvise_them(weft):
    page = row("AB")
    page.shape("alt", 60, 60, 300, 130, FRAME)
    page.text("[a]", 170, 75)
    page.message("1", 110)
    page.text("[b]", 170, 135)
    page.message("2", 170)
    page.shape("", 60, 210, 300, 80, "fillColor=none;")
    page.shape("opt [c]", 60, 210, 60, 20)
    page.message("3", 260)
    page.shape("else", 60, 290, 300, 60, FRAME)
    page.message("4", 330)
    page.shape("Later", 60, 370, 300, 60, FRAME)
    page.message("5", 410)
    assert messages(weft, page) == [
        ("alt", ("a", ["A>B:1"]), ("b", ["A>B:2"])),
        ("alt", ("c", ["A>B:3"]), ("else", ["A>B:4"])),
        "A>B:5",
    ]


def test_notes_state_expected_results(weft):
    page = row("AB")
    page.message("order", 100)
    page.message("pay", 200)
    page.message("leave", 300)
    page.shape("expect: a bill", 320, 80, style="shape=note;")
    page.line(page.shape("expect: a receipt", 700, 400, style="shape=note;"), (250, 200), style=DASHED)
    page.shape("only a remark", 320, 280, style="shape=note;")
    outputs = suite(weft, weft.write("d.drawio", file_of(page.xml())))[0]["outputs"]
    assert outputs[:2] == ["a bill", "a receipt"] and "remark" not in outputs[2]


def test_several_diagrams_on_a_page_take_their_captions(weft):
    page = row("ABCD")
    page.message("1", 100)
    page.message("2", 200, 500, 700)
    page.lifelines("AB", y=800)
    page.message("3", 900)
    page.text("Second", 200, 770, "text;fontStyle=1;")
    assert [(diagram["name"], outline(diagram)) for diagram in read_all(weft, page)] == [
        ("d 1", ["A>B:1", "C>D:2"]),
        ("Second", ["A800>B800:3"]),
    ]


def test_what_cannot_be_placed_is_an_omission_and_decoration_is_none(weft):
    page = row("AB")
    page.shape("C", 1150, 0, 100, 600, LIFELINE)
    page.message("far", 100, 100, 1200)
    page.message("pay", 200, 650, 750)
    page.shape("Paid?", 270, 300, 60, 40, "rhombus;")
    page.shape("expect: lost", 3000, 0, style="shape=note;")
    page.line((0, 400), (1300, 400), style=DASHED)
    page.message("legend", 900, 600, 700)
    page.text("Phase two", 700, 450)
    path = weft.write("d.drawio", file_of(page.xml()))
    assert omissions(weft, path) == [
        (8, "the arrow 'pay' touches no lifeline", "d"),
        (9, "the decision 'Paid?' has no meaning in a sequence diagram", "d"),
        (10, "the note 'expect: lost' stands beside no step", "d"),
    ]
    assert "d.drawio:8:1: warning: the arrow 'pay' touches no lifeline\n" in weft("info", "d.drawio").stderr
