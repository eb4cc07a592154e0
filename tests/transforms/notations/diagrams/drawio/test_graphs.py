"""Activities and state diagrams in draw.io, and the drawings that are neither."""

import pytest
from transforms.notations.diagrams.drawio.sketches import (
    DASHED,
    END,
    START,
    Page,
    file_of,
    flows,
    read,
    read_all,
    skipped,
    transitions,
)

ROUND = "rounded=1;"


def column(*labels):
    """A start, boxes at y = 100, 200… and an end, all centred on x = 50 and not yet connected."""
    page = Page()
    page.shape("", 35, 10, 30, 30, START, id="start")
    for index, label in enumerate(labels):
        page.shape(label, 0, 100 * index + 100, style="rhombus;" if label.endswith("?") else ROUND)
    page.shape("", 35, 100 * len(labels) + 100, 30, 30, END, id="end")
    return page


def test_a_flowchart_of_loose_arrows_and_loose_answers(weft):
    page = Page()
    for label, y, style in [("Start", 0, "ellipse;"), ("Ask", 100, ""), ("Valid?", 200, "rhombus;"), ("Save", 300, "")]:
        page.shape(label, 0, y, style=style)
        page.line((50, y + 43), (50, y + 92))
    page.shape("Fin", 0, 400, style=ROUND)
    page.line((100, 220), (52, 70), via=[(200, 220), (200, 70)])
    page.text("yes", 68, 265)
    page.text("no", 130, 208)
    expected = {"(initial) [] Ask", "Ask [] Valid?", "Valid? [yes] Save", "Valid? [no] Ask", "Save [] (final)"}
    assert flows(read(weft, page)) == expected


def test_lines_that_branch_are_split_at_a_text_or_jump_by_a_connector(weft):
    page = column("Kind?")
    page.shape("Left", -200, 250)
    page.shape("Right", 200, 250)
    page.chain("start", "Kind?")
    page.line("Kind?", (50, 170), style="endArrow=none;")
    page.line((-150, 170), (250, 170), style="endArrow=none;")
    page.line((-150, 170), "Left", "a")
    page.line((250, 170), page.text("b", 250, 210), style="endArrow=none;")
    page.line(f"c{len(page.cells) - 2}", "Right")
    page.chain("Left", page.shape("A", -165, 350, 30, 30, "ellipse;"))
    page.chain(page.shape("A", 400, 255, 30, 30, "ellipse;", id="A2"), "Right")
    page.line("end", "Right", style="startArrow=classic;endArrow=none;")
    assert flows(read(weft, page)) == {
        "(initial) [] Kind?",
        "Kind? [a] Left",
        "Kind? [b] Right",
        "Left [] Right",
        "Right [] (final)",
    }


def test_bars_lanes_notes_and_data(weft):
    page = column("Order")
    page.shape("Buyer", -50, -40, 200, 600, "swimlane;")
    page.shape("Shop", 150, -40, 400, 600, "swimlane;")
    page.shape("", 200, 160, 300, 10, "shape=line;strokeWidth=6;", id="fork")
    page.shape("Pack", 30, 260, parent="Shop")
    page.shape("Bill", 400, 220, style="shape=process;")
    page.shape("Ship", 300, 400)
    page.chain("start", "Order", "fork", "Pack", "Ship", "end")
    page.chain("fork", "Bill", "Ship")
    page.chain("Ship", page.shape("Stock", 450, 480, 60, 60, "shape=cylinder3;"))
    page.line(page.shape("expect: a parcel", 700, 0, style="shape=note;"), "Pack", style=DASHED)
    activity = read(weft, page)
    forked = {"(fork) [] Pack", "(fork) [] Bill", "Pack [] (join)", "Bill [] (join)", "(join) [] Ship"}
    assert flows(activity) == {"(initial) [] Order", "Order [] (fork)", *forked, "Ship [] (final)"}
    actions = {node["name"]: node for node in activity["nodes"] if node["class"] == "Action"}
    assert [actions[name]["partition"]["name"] for name in ("Order", "Pack", "Bill")] == ["Buyer", "Shop", "Shop"]
    assert (actions["Pack"]["notes"][0]["text"], actions["Bill"]["kind"]) == ("expect: a parcel", "call")


def test_an_arrow_to_a_box_of_steps_runs_them(weft):
    page = column("Before")
    page.shape("Check", 200, 0, 200, 300, ROUND)
    page.chain(page.shape("One", 50, 50, parent="Check"), page.shape("Two", 50, 150, parent="Check"))
    page.chain("start", "Before", "Check", "end")
    assert flows(read(weft, page)) == {"(initial) [] Before", "Before [] One", "One [] Two", "Two [] (final)"}


def test_what_is_left_unconnected_is_an_omission(weft):
    page = column("Open?", "Forgotten", "Enter")
    page.chain("start", "Open?")
    page.line("Open?", "Enter", "yes", via=[(-50, 120), (-50, 320)])
    page.line("Open?", (300, 120), "no")
    page.chain("Enter", "end")
    page.shape("Legend", 600, 0, style=ROUND)
    omitted = ["the shape 'Forgotten' has no arrow", "the arrow 'no' leads to no shape"]
    assert "Open? [no] (flowFinal)" in flows(read(weft, page, omitted=omitted))


def test_a_branch_that_can_only_return_to_its_fork_is_an_omission(weft):
    page = column("Order", "Pack", "Full?")
    page.shape("", 0, 165, 300, 10, "shape=line;strokeWidth=6;", id="fork")
    page.shape("Look up", 200, 200)
    page.chain("start", "Order", "fork", "Pack", "Full?")
    page.chain("fork", "Look up")
    page.line("Look up", "fork", "price", "dashed=1;")
    page.line("Full?", "end", "yes")
    page.line("Full?", "fork", "no", via=[(-50, 320), (-50, 170)])
    activity = read(weft, page, omitted=["the arrow 'price' leads back to the bar that starts its branch"])
    assert {"Look up [] (flowFinal)", "Full? [no] (join)"} < flows(activity)


def test_labelled_lines_that_are_no_flows_are_reported(weft):
    page = column("Order", "Pay")
    page.chain("start", "Order", "Pay", "end")
    page.line("Order", "Pay")
    assert skipped(weft, page) == []
    page.line("Order", page.shape("Stock", 300, 90, 60, 60, "shape=cylinder3;"), "reserve")
    page.line("Pay", page.shape("Bank", 500, 0, 200, 400, "swimlane;"), "charge", "dashed=1;")
    assert skipped(weft, page) == [f"the arrow '{name}': it does not join two steps" for name in ("reserve", "charge")]
    page.line("Pay", "Order", "declined", DASHED, via=[(-50, 220), (-50, 120)])
    read(weft, page, omitted=["the line 'declined' joins two steps, and is not read as a flow"])


def test_boxes_apart_from_a_diagram_keep_the_run_from_being_complete(weft):
    page = column("Order")
    page.chain("start", "Order", "end")
    page.chain(page.shape("Pack", 600, 0), page.shape("Ship", 600, 100))
    assert skipped(weft, page) == ["the shape 'Pack' and those connected to it"]


def test_blank_answers_are_not_guessed(weft):
    page = column("Open?", "Enter")
    page.chain("start", "Open?", "Enter", "end")
    page.line("Open?", "end", via=[(200, 200)])
    assert {"Open? [branch 1] Enter", "Open? [branch 2] (final)"} < flows(read(weft, page))


def test_a_state_diagram(weft):
    page = column("Off", "Water?")
    page.shape("On<hr>exit / lamp off", 300, 0, 400, 400, ROUND + "html=1;", id="On")
    page.shape("", 20, 60, 20, 20, "ellipse;fillColor=#000000;", id="dot", parent="On")
    page.shape("Heating\nup\nentry / hum", 400, 50, 100, 60, ROUND, id="Heating")
    page.shape("Warm", 400, 200, 120, 60, "swimlane;childLayout=stackLayout;horizontalStack=0;rounded=1;")
    page.shape("do / glow", 0, 30, 120, 30, "text;", parent="Warm")
    page.shape("H", 600, 300, 30, 30, "ellipse;")
    page.chain("start", "Off")
    page.chain("dot", "Heating")
    page.line("Off", "Water?", "press")
    page.line("Water?", "H", "yes")
    page.line("Water?", "end", "[else]")
    page.line("Heating", "do / glow", "boiled [t > 99]\n/ beep")
    page.line((300, 120), "Off", "press")
    machine = read(weft, page)
    assert transitions(machine) == {
        "(initial) []/ Off",
        "(initial) []/ Heating up",
        "Off press[]/ Water?",
        "Water? [Water? yes]/ (shallowHistory)",
        "Water? [else]/ (final)",
        "Heating up boiled[t > 99]/beep Warm",
        "On press[]/ Off",
    }
    (on,) = [vertex for vertex in machine["regions"][0]["vertices"] if vertex.get("name") == "On"]
    inner = {vertex.get("name"): vertex for vertex in on["regions"][0]["vertices"]}
    assert (on["exit"], inner["Heating up"]["entry"], inner["Warm"]["doActivity"]) == ("lamp off", "hum", "glow")


def test_each_initial_state_has_a_region_also_in_a_folded_state(weft):
    page = column()
    page.shape("Busy", 200, 0, style="swimlane;rounded=1;", collapsed=1)
    for y, name in [(40, "Left"), (140, "Right")]:
        page.chain(page.shape("", 10, y, 30, 30, START, parent="Busy"), page.shape(name, 100, y, parent="Busy"))
    page.chain("start", "Busy")
    page.line("Busy", "end", "done")
    (busy,) = [vertex for vertex in read(weft, page)["regions"][0]["vertices"] if "regions" in vertex]
    assert [region["vertices"][1]["name"] for region in busy["regions"]] == ["Left", "Right"]


def test_an_automaton_starts_at_an_arrow_from_nowhere(weft):
    page = Page()
    page.shape("q0", 100, 0, 60, 60, "ellipse;")
    page.shape("q1", 300, 0, 60, 60, "ellipse;shape=doubleEllipse;")
    page.line((20, 30), "q0")
    page.line("q0", "q1", "a")
    page.line("q1", "q1", "b")
    assert transitions(read(weft, page)) == {"(initial) []/ q0", "q0 a[]/ q1", "q1 b[]/ q1"}


def test_a_dot_on_a_loose_tail_is_a_start_and_a_frame_may_be_a_state(weft):
    page = Page()
    page.shape("Shut", 100, 0)
    page.shape("Open", 300, 0, 300, 200, "shape=umlFrame;")
    page.line(page.shape("Wide", 330, 100), page.shape("Ajar", 480, 100), "push")
    page.line((20, 20), "Shut", style="startArrow=oval;")
    page.line((380, 60), "Wide", style="startArrow=oval;")
    page.line("Shut", (298, 20), "pull")
    page.line((100, 30), (200, 30), style="endArrow=none;")
    expected = {"(initial) []/ Shut", "Shut pull[]/ Open", "(initial) []/ Wide", "Wide push[]/ Ajar"}
    assert transitions(read(weft, page, name="states.drawio")) == expected


def triangle(shape="", arrow="", label="", middle=None):
    page = Page()
    for index, name in enumerate(["One", "Two", "Three"]):
        page.shape(name, 200 * index, 100 * (index % 2), style=middle if middle and index == 1 else shape)
    for source, target in [("One", "Two"), ("Two", "Three"), ("Two", "One")]:
        page.line(source, target, label, arrow)
    return page


OTHERS = {
    "boxes": triangle(label="HTTPS"),
    "classes": triangle("swimlane;childLayout=stackLayout;horizontalStack=0;", label="has"),
    "entities": triangle(arrow="endArrow=ERmany;"),
    "Chen": triangle(arrow="endArrow=none;", middle="rhombus;"),
    "network": triangle("shape=mxgraph.cisco.routers.router;", middle="rhombus;"),
    "use cases": triangle("ellipse;", "dashed=1;", "<<include>>"),
}


@pytest.mark.parametrize("name", OTHERS)
def test_other_drawings_give_no_diagram_and_no_omission(weft, name):
    assert read_all(weft, OTHERS[name]) == []
    warning = "d.drawio:1:9: warning: skipped page 'Page-1': not a sequence, activity or state diagram\n"
    assert weft("info", "d.drawio").stderr == warning


def test_a_name_says_what_plain_boxes_are(weft):
    assert read(weft, OTHERS["boxes"], name="door-states.drawio")["class"] == "StateMachine"
    assert read_all(weft, OTHERS["classes"], name="door-states.drawio") == []
    weft.write("d.drawio", file_of(OTHERS["boxes"].xml(), names=["Login activity"]))
    assert "activity diagram 'Login activity'" in weft("info", "d.drawio").stdout
