"""Each tool's activities, state machines and peculiarities, on small files."""

import io
import json
import zipfile

from support.uml_outline import outline, suite
from support.uml_tools import objing, tag, tagged, uml, xmi1

ECLIPSE = {"xmlns__xmi": "http://www.omg.org/spec/XMI/20131001", "xmlns__uml": "http://www.eclipse.org/uml2/5.0.0/UML"}


def papyrus(*elements):
    return tag("uml:Model", *elements, xmi__id="model", **ECLIPSE)


def flow(source, target, *children, **attributes):
    return uml("edge", "ControlFlow", f"{source}-{target}", *children, source=source, target=target, **attributes)


def activity(identifier, *actions):
    """Actions in a row; each is a name, or a node's XML with the id `call`."""
    nodes = [uml("node", "OpaqueAction", a, name=a) if a.isalpha() else a for a in actions]
    ids = [identifier + "0", *(a if a.isalpha() else "call" for a in actions), identifier + "1"]
    ends = [uml("node", "InitialNode", ids[0]), uml("node", "ActivityFinalNode", ids[-1])]
    return uml("packagedElement", "Activity", identifier, nodes, ends, map(flow, ids, ids[1:]), name=identifier)


def query(weft, path, expression):
    return weft("query", path, expression).stdout.splitlines()


def test_papyrus_follows_calls_into_other_files(weft):
    weft.write("lib/pay ment.uml", papyrus(activity("Pay", "swipe")))
    call = uml("node", "CallBehaviorAction", "call", tag("behavior", href="lib/pay%20ment.uml#Pay"))
    weft.write("shop.uml", papyrus(activity("Shop", "choose", call)))
    [(inputs, _)] = suite(weft, "shop.uml")
    assert inputs == ["choose", "Pay", "swipe"]


def test_a_reference_into_a_missing_file_is_reported_in_its_place(weft):
    call = uml("node", "CallBehaviorAction", "call", tag("behavior", href="gone.uml#Pay"), name="pay")
    weft.write("shop.uml", papyrus(activity("Shop", call)))
    warning = weft("info", "shop.uml").stderr
    assert warning.startswith("shop.uml:1:") and "warning: skipped the references into 'gone.uml'" in warning
    assert "error" not in warning


def test_an_empty_behaviour_is_not_looked_up_by_its_name(weft):
    call = uml("node", "CallBehaviorAction", "call", behavior="empty")
    empty = uml("packagedElement", "Activity", "empty", name="Pay")
    weft.write("m.uml", papyrus(activity("Shop", call), activity("Pay", "swipe"), empty))
    assert suite(weft, "m.uml", "--diagram", "Shop")[0][0] == ["Pay"]


def test_an_action_without_a_name_is_described_by_its_type(weft):
    read = uml("node", "ReadStructuralFeatureAction", "call", structuralFeature="p")
    weft.write(
        "m.uml",
        papyrus(activity("A", read), uml("ownedAttribute", "Property", "p", name="speed"), tag("x", xmi__id="")),
    )
    assert suite(weft, "m.uml")[0][0] == ["read structural feature speed"]


def test_files_that_call_each_other(weft):
    for name, other in (("A", "B"), ("B", "A")):
        call = uml("node", "CallBehaviorAction", "call", tag("behavior", href=f"{other}.uml#{other}"))
        weft.write(f"{name}.uml", papyrus(activity(name, call)))
    assert outline(weft, "A.uml") == [("A", ["initial -> B (call)", "B (call) -> final"])]


def test_papyrus_takes_the_drawn_name_in_place_of_a_default(weft):
    weft.write("m.uml", papyrus(activity("Activity1", "go")))
    drawing = tag("notation:Diagram", tag("element", href="m.uml#Activity1"), name="Leave", xmlns__notation="urn:n")
    weft.write("m.notation", drawing)
    assert outline(weft, "m.uml")[0][0] == "Leave"
    assert suite(weft, "m.uml", "--diagram", "Activity1") == suite(weft, "m.uml", "--diagram", "Leave")


def test_use_cases_give_conditions_to_what_they_own(weft):
    rule = tag("ownedRule", uml("specification", "LiteralString", "s", value="logged in"), xmi__id="r", name="Pre")
    owned = activity("Basic", "buy").replace("packagedElement", "ownedBehavior")
    weft.write("m.uml", papyrus(uml("packagedElement", "UseCase", "u", rule, owned, name="Order a book")))
    table = weft("tests", "m.uml").stdout
    assert "Order a book" in table and "logged in" in table


def test_what_lies_in_no_diagram_is_reported(weft):
    weft.write("m.uml", papyrus(activity("A", "go"), uml("packagedElement", "OpaqueAction", "x", name="stray")))
    line = weft.read("m.uml").splitlines().index(uml("packagedElement", "OpaqueAction", "x", name="stray").strip())
    assert weft("info", "m.uml").stderr == f"m.uml:{line + 1}:1: warning: skipped action 'stray': it is in no diagram\n"


def test_modelio_has_triggers_in_annotations_and_default_names(weft):
    rule = tag("ownedRule", uml("specification", "LiteralString", "s", value="[warm]"), xmi__id="g")
    effect = uml("effect", "OpaqueBehavior", "e", "<body>fan()</body>")
    region = tag(
        "region",
        uml("subvertex", "Pseudostate", "i"),
        uml("subvertex", "State", "on", name="On"),
        tag("transition", xmi__id="t", name="Transition", source="i", target="on"),
        tag(
            "transition",
            objing("ReceivedEvent", "tick"),
            rule,
            effect,
            xmi__id="u",
            name="Transition1",
            guard="g",
            source="on",
            target="on",
        ),
        tag("transition", xmi__id="v", name="press [cold] / heat", source="on", target="on"),
    )
    marker = objing("exporterVersion", "3.0.0")
    weft.write("m.xmi", papyrus(marker, uml("packagedElement", "StateMachine", "m", region, name="Fan")))
    lines = ["initial -> On", "On -> On: tick [warm] / fan()", "On -> On: press [cold] / heat"]
    assert outline(weft, "m.xmi") == [("Fan", lines)]


def test_architect_xmi1_takes_real_types_from_tagged_values(weft):
    def node(element, identifier, stype, ntype=0, **attributes):
        return tag(element, tagged({"ea_stype": stype, "ea_ntype": ntype}), xmi___id=identifier, **attributes)

    def link(source, target, kind, **values):
        ends = {"source": source, "target": target}
        return tag("UML:Transition", tagged({"ea_type": kind, **values}), xmi___id=source + target, **ends)

    def diagram(name, kind, subjects):
        shapes = tag("UML:Diagram.element", [tag("UML:DiagramElement", subject=subject) for subject in subjects])
        return tag("UML:Diagram", tagged({"type": kind}), shapes, xmi___id=name, name=name)

    vertices = [
        node("UML:PseudoState", "a", "StateNode", 100),
        node("UML:PseudoState", "b", "Decision", kind="branch"),
        node("UML:ActionState", "c", "Action", name="Ship"),
        node("UML:PseudoState", "d", "MergeNode", kind="join"),
        node("UML:PseudoState", "e", "StateNode", 101, kind="final"),
        node("UML:PseudoState", "x", "StateNode", 3),
        node("UML:SimpleState", "y", "State", name="Idle"),
    ]
    links = [link(*pair, "ControlFlow") for pair in ("ab", "bd", "cd", "de")]
    links += [link("b", "c", "ControlFlow", privatedata2="paid"), link("x", "y", "StateFlow")]
    links += [link("y", "y", "StateFlow", privatedata1="tick", privatedata2="awake", privatedata3="blink")]
    top = tag(
        "UML:StateMachine.top", tag("UML:CompositeState", tag("UML:CompositeState.substate", vertices), xmi___id="t")
    )
    poured = tag(
        "UML:ActivityModel", tag("UML:StateMachine.transitions", links), top, xmi___id="m", name="ActivityModel"
    )
    drawings = diagram("Order", "Activity", "abcde") + diagram("Lamp", "Statechart", "xy")
    weft.write("m.xml", xmi1("Enterprise Architect", poured, drawings))
    order = ["initial -> decision", "decision -> merge", "Ship -> merge", "merge -> final", "decision -> Ship [paid]"]
    lamp = ["initial -> Idle", "Idle -> Idle: tick [awake] / blink"]
    assert outline(weft, "m.xml") == [("Order", order), ("Lamp", lamp)]


def holding(feature, *identifiers):
    return tag("UML:" + feature, [tag("UML:ModelElement", xmi___idref=identifier) for identifier in identifiers])


def transition(source, target, *children):
    ends = holding("Transition.source", source) + holding("Transition.target", target)
    return tag("UML:Transition", ends, *children, xmi___id=source + target)


def graph(element, identifier, vertices, transitions):
    inside = tag("UML:CompositeState", tag("UML:CompositeState.subvertex", vertices), xmi___id=identifier + "top")
    parts = tag("UML:StateMachine.top", inside) + tag("UML:StateMachine.transitions", transitions)
    return tag(element, parts, xmi___id=identifier, name=identifier)


def test_astah_decodes_text_and_follows_hyperlinks(weft):
    def row(name, action):
        vertices = [tag("UML:Pseudostate", xmi___id=name + "i", kind="initial"), action]
        tags = tagged({"TDaction": "Value0", "TDACTION": f"Press+{name}", "TDexpectedResult": "Conclu%C3%ADdo+%2B1"})
        return graph("UML:ActivityGraph", name, vertices, [transition(name + "i", name + "a", tags)])

    def drawing(name):
        shapes = [tag("JUDE:Presentation", holding("UPresentation.semanticModel", name + end)) for end in "ia"]
        return tag("JUDE:ActivityDiagram", tag("JUDE:Diagram.presentations", shapes), xmi___id=name + "d", name=name)

    link = tagged({"jude.hyperlink": "type%3Dmodel%2Cname%3DSubd%2Cpath%3D%2Ccomment%3D"})
    main = row("Main", tag("UML:ActionState", link, xmi___id="Maina", name="Go+on"))
    sub = row("Sub", tag("UML:ActionState", xmi___id="Suba", name="A%C3%A7%C3%A3o"))
    extension = tag("XMI.extension", drawing("Main"), drawing("Sub"), xmlns__JUDE="urn:jude")
    weft.write("m.xml", xmi1("Jomt XMI writer", main, sub, extension))
    assert outline(weft, "m.xml")[0][1][0].startswith("initial -> Go on (call)")
    [(inputs, outputs)] = suite(weft, "m.xml", "--diagram", "Sub")
    assert "Press Sub" in inputs[0] and "Ação" in inputs[0] and outputs == ["Concluído +1"]


def test_xmi1_state_machine(weft):
    condition = tag("UML:Guard.expression", tag("UML:BooleanExpression", body="unlocked"))
    guard = tag("UML:Transition.guard", tag("UML:Guard", condition, xmi___id="g"))
    effect = tag("UML:Transition.effect", tag("UML:CallAction", xmi___id="e", name="creak"))
    inner = tag("UML:CompositeState.subvertex", tag("UML:SimpleState", xmi___id="c", name="Ajar"))
    vertices = [
        tag("UML:SimpleState", xmi___id="a", name="Shut"),
        tag("UML:CompositeState", inner, xmi___id="b", name="Open"),
    ]
    machine = graph(
        "UML:StateMachine", "Door", vertices, [transition("a", "c", holding("Transition.trigger", "p"), guard, effect)]
    )
    weft.write("m.xmi", xmi1("ArgoUML", machine, tag("UML:SignalEvent", xmi___id="p", name="push")))
    assert outline(weft, "m.xmi") == [("Door", ["Shut -> Ajar: push [unlocked] / creak"])]
    assert query(weft, "m.xmi", 'model:all("State"):last():eContainer():eContainer().name') == ["Open"]


def test_xmi1_messages_follow_their_activators_and_predecessors(weft):
    def message(name, *links):
        return tag("UML:Message", *links, xmi___id=name, name=name, sender="r", receiver="r")

    messages = [
        message("fourth", holding("Message.predecessor", "first")),
        message("third", holding("Message.activator", "first"), holding("Message.predecessor", "second")),
        message("second", holding("Message.activator", "first")),
        message("first"),
    ]
    role = tag("UML:ClassifierRole", xmi___id="r", name="R")
    weft.write("m.xmi", xmi1("ArgoUML", tag("UML:Collaboration", role, messages, xmi___id="c", name="Talk")))
    assert outline(weft, "m.xmi") == [("Talk", [f"R -> R: {name}" for name in ("first", "second", "third", "fourth")])]


def test_paradigm_xml_activity_and_state_diagrams(weft):
    def diagram(kind, name, shown):
        return tag(kind, tag("Shapes", [tag("Shape", Model=model) for model in shown]), Id=name, Name=name)

    effect = tag("Effect", tag("Activity", Id="e", Name="ring"))
    models = [
        tag("InitialNode", Id="a"),
        tag("ActivityAction", Id="b", Name="Pack"),
        tag("ControlFlow", Id="ab", From="a", To="b", Guard="in stock"),
        tag("State2", Id="x", Name="Idle"),
        tag("Transition2", effect, Id="xx", From="x", To="x", Name="call"),
    ]
    diagrams = tag("Diagrams", diagram("ActivityDiagram", "Send", "ab"), diagram("StateDiagram", "Phone", "x"))
    weft.write("m.xml", tag("Project", tag("Models", models), diagrams, UmlVersion="2.x"))
    assert outline(weft, "m.xml") == [
        ("Send", ["initial -> Pack [in stock]"]),
        ("Phone", ["Idle -> Idle: call / ring"]),
    ]


def test_paradigm_xml_in_the_traditional_structure(weft):
    def model(kind, identifier, *properties, ends="", **attributes):
        return tag("Model", tag("ModelProperties", *properties), ends, modelType=kind, id=identifier, **attributes)

    def refer(name, identifier):
        return tag("ModelRefProperty", tag("ModelRef", id=identifier), name=name)

    def message(name, number, sender, receiver, *properties):
        sides = (("FromEnd", sender), ("ToEnd", receiver))
        ends = [tag(side, model("MessageEnd", name + side, refer("EndModelElement", end))) for side, end in sides]
        number = tag("StringProperty", name="sequenceNumber", value=number)
        return model("Message", name, number, *properties, ends=ends, name=name)

    base = tag("TextModelProperty", tag("StringValue", value="Bank"), name="baseClassifier")
    reply = tag("ModelProperty", model("ActionTypeReturn", "r"), name="actionType")
    models = [model("InteractionActor", "a", name="Ann"), model("InteractionLifeLine", "b", base)]
    models += [message("paid", "1.1", "b", "a", reply), message("pay", "1", "a", "b")]
    shapes = tag("Connectors", [tag("Connector", model=name) for name in ("paid", "pay")])
    diagram = tag("Diagram", shapes, diagramType="InteractionDiagram", id="d", name="Pay")
    weft.write("m.xml", tag("Project", tag("Models", models), tag("Diagrams", diagram), exporterVersion="12.2"))
    assert outline(weft, "m.xml") == [("Pay", ["Ann -> Bank: pay", "Bank --> Ann: paid"])]


def test_staruml_says_that_its_xmi_loses_the_contents_of_fragments(weft):
    fragment = uml("fragment", "CombinedFragment", "f", interactionOperator="alt")
    model = papyrus(uml("packagedElement", "Interaction", "i", fragment))
    weft.write("m.xmi", tag("xmi:XMI", tag("xmi:Documentation", exporter="StarUML"), model, **ECLIPSE))
    assert "does not say which messages lie in it" in weft("info", "m.xmi").stderr


def test_an_archive_without_a_model(weft):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as writer:
        writer.writestr("notes.txt", "none")
    weft.write("m.mdzip", archive.getvalue())
    assert "m.mdzip: error: this archive has no entry" in weft("info", "m.mdzip", status=2).stderr


def test_objects_are_those_of_the_file(weft, shared):
    for name, objects in (("ExtendedPO2.uml", 143), ("model.uml", 34)):
        weft.write(name, (shared / "corpus/ecore/uml" / name).read_bytes())
        assert json.loads(weft("info", name, "--format", "json").stdout)["objects"] == objects
