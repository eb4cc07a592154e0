"""Reading PlantUML: sequence, activity and state diagrams, and what is reported about the rest."""

import random

import pytest
from support.text_diagrams import diagrams_of, outline, runs, suite


def draw(weft, body):
    return weft.write("d.puml", "@startuml\n" + body + "\n@enduml\n").name


def read(weft, body):
    (diagram,) = diagrams_of(weft, draw(weft, body))
    return diagram


@pytest.mark.parametrize(
    "arrow, message, sort",
    [
        ("A -> B", "A>B", "synchCall"),
        ("A<-B", "B>A", "synchCall"),
        ("A ->> B", "A>B", "asynchCall"),
        ("A --> B", "A>B", "reply"),
        ("A <-[#red]- B --", "B>A", "reply"),
        ("A -[#blue]\\\\ B ++ #gold", "A>B", "asynchCall"),
        ("A -> B **", "A>B", "createMessage"),
        ("A -> B !!", "A>B", "deleteMessage"),
        ("A ->x B", "A>", "synchCall"),
        ("A x-- B", "B>", "reply"),
        ("[-> B", ">B", "synchCall"),
        ("A ->?", "A>", "synchCall"),
        ('"The shop" as A ->o "Ünï"', "A>Ünï", "synchCall"),
    ],
)
def test_arrows(weft, arrow, message, sort):
    diagram = read(weft, arrow + " : m")
    assert (outline(diagram), diagram["items"][0].get("sort", "synchCall")) == ([message + ":m"], sort)


def test_fragments_nest(weft):
    diagram = read(
        weft,
        """
        box "Front" #eee
        actor A
        end box
        ALT#Gold #Pink [x > 0]
          loop#LightGrey <size:16>3 times</size>
            A -> B ++ : call
            ref over A, B
              Log
              in
            end ref
            return done
          end loop
        else
          group neg
            A -> B : never
          end
        end
        """,
    )
    loop = ("loop", ("3 times", ["A>B:call", "ref Log in", "B>A:done"]))
    assert outline(diagram) == [("alt", ("x > 0", [loop]), ("else", [("neg", (None, ["A>B:never"]))]))]


@pytest.mark.parametrize(
    "written, drawn",
    [
        ('**get**(<color:red>id</color>)\\n""now""', "get(id) now"),
        ("[[http://x/y the page]] <U+00E9> &#65;", "the page é A"),
        ("GET http://a//b --x __init__()", "GET http://a//b --x __init__()"),
        ("List<String> <<token>>", "List<String> <<token>>"),
        ("one\\\n two /' aside '/", "one two"),
    ],
)
def test_labels_are_what_is_drawn(weft, written, drawn):
    assert outline(read(weft, "A -> B : " + written)) == ["A>B:" + drawn]


def test_expect_notes_belong_to_the_step_above(weft):
    body = "A -> B : a\nnote right : expect: one\nA -> B : b\n"
    body += "hnote over of B #red\n  Expect: two\n  lines\nend note\nA -> B : c"
    (test,) = suite(weft, draw(weft, body + "\nnote left : only a remark"))
    assert test["outputs"][:2] == ["one", "two lines"] and "remark" not in test["outputs"][2]


def test_variability_on_operands_messages_and_participants(weft):
    path = draw(
        weft,
        """
        participant Printer <<optional>>
        note over A : <<mutex>> Cash, Printer
        alt <<alternative_XOR>> Card
          A -> B : swipe
        else «alternative_XOR» Cash
          A -> B : count
        end
        B -> Printer : print
        B -> A : thank <<optional>> Polite
        """,
    )
    assert runs(weft, path, "--product", "Card,Printer") == {("[Card] swipe", "print")}
    assert runs(weft, path, "--product", "Cash,Polite") == {("[Cash] count", "thank")}
    assert "Printer" in weft("tests", path, "--product", "Cash,Printer", status=2).stderr


def test_a_class_diagram_lends_its_variability_to_lifelines(weft):
    classes = "class Printer <<optional>> {\n  print()\n}\n@enduml\n@startuml\n"
    path = draw(weft, classes + 'A -> B : pay <<optional>> Card\nA -> "p : Printer" : print')
    assert runs(weft, path, "--product", "Card") == {("pay",)}


@pytest.mark.parametrize(
    "body, expected",
    [
        ("if(a?) then (yes)\n:x;\nelseif (b?) then (yes)\n:y;\nendif;\n:z;", "[a? yes] x|z / [a? no] [b? yes] y|z"),
        ("switch (k)\ncase (1)\n:x;\ncase (2)\n:y;\nendswitch", "[k: 1] x / [k: 2] y"),
        (":a;\nwhile (more?) is (yes)\n:x;\nendwhile (no)\n:z;", "a|[more? no] z"),
        ("repeat :x;\nbackward :again;\nrepeat while (bad?)\n:z;", "x|[bad? no] z"),
        ("fork\n:x;\nfork again\n:y;\nend fork\n:z;", "x|y|z"),
        ("if (a?) then\n:x;\nstop\nendif\n:z;", "[a? yes] x / [a? no] z"),
        ("if (a?) then (yes)\n-> [late];\n:x;\nendif", "[a? yes] [late] x"),
        (":x;\n(A)\ndetach\n(A)\n:y;", "x|y"),
        (":x;\ngoto on\nlabel on\n#pink:two\nlines;", "x|two lines"),
        (":x;\nnote right\n{{\n:inner;\nnote left\nend note\n}}\nend note\n:y>\nstop", "x|y"),
    ],
)
def test_activities(weft, body, expected):
    assert runs(weft, draw(weft, "start\n" + body)) >= {tuple(run.split("|")) for run in expected.split(" / ")}


def test_a_condition_runs_on_only_while_a_bracket_is_open(weft):
    assert ("[two lines? yes] x",) in runs(weft, draw(weft, "if (two\nlines?) then (yes)\n:x;\nendif"))
    result = weft("info", draw(weft, "if (a) then (yes) oops\n:x;\nelse (no)\nendif"), status=2)
    assert result.stderr.startswith("d.puml:2:1: warning: skipped 'if (a) then (yes) oops'")


def test_the_older_activity_syntax(weft):
    body = '(*) --> "Open"\nif "ok?" then\n-->[yes] "Save"\n--> (*)\nelse\n-->[no] Give up\n--> (*)\nendif'
    assert runs(weft, draw(weft, body)) == {("Open", "[ok? yes] Save"), ("Open", "[ok? no] Give up")}


def test_lanes_are_partitions(weft):
    diagram = read(weft, "|#AntiqueWhite|IRS|\nstart\n:a;\n|#red|blue|Shop|\n:b;\n|IRS|\n:c;")
    assert [node["partition"]["name"] for node in diagram["nodes"] if node["class"] == "Action"] == [
        "IRS",
        "Shop",
        "IRS",
    ]


def test_a_state_diagram(weft):
    diagram = read(
        weft, 'state "Not yet" as N\n[*] -down-> N\nN -[#red]> B : a, b [x] / log\nN -[hidden]-> B\nB : do / spin'
    )
    transition = diagram["transitions"][1]
    assert len(diagram["transitions"]) == 2
    assert (transition["triggers"], transition["guard"], transition["effect"]) == (["a", "b"], "x", "log")
    assert (transition["source"]["name"], transition["target"]["doActivity"]) == ("Not yet", "spin")


def test_what_is_skipped_is_reported_and_stops_no_other_diagram(weft):
    blocks = ["A -> B : a\n  what is this", "A -> B : b\nend", "[Web] --> [DB]", "title Last\nA -> B : c"]
    result = weft("info", draw(weft, "\n@enduml\n@startuml\n".join(blocks)))
    assert result.stderr.splitlines() == [
        "d.puml:3:3: warning: skipped 'what is this': not a statement of a sequence diagram",
        "d.puml:5:1: warning: skipped this diagram: d.puml:7:1: 'end' closes nothing",
        "d.puml:9:1: warning: skipped this block: not a sequence, activity or state diagram",
    ]
    assert runs(weft, "d.puml", "--skip", "d.puml") == {("a",), ("c",)}
    assert runs(weft, "d.puml", "--diagram", "Last") == {("c",)}


@pytest.mark.parametrize(
    "content, message",
    [
        ("@startuml\nA -> B : a\n", "1:1: error: @startuml is never closed by @enduml"),
        (
            "@startuml\nA -> B : a\nnote right\ntext\n@enduml\n",
            "3:1: error: 'note right' is never closed by 'end note'",
        ),
        ("@startuml\nstart\n:a;\nendif\n@enduml\n", "4:1: error: 'endif' belongs to no 'if'"),
        ("@startuml\nA -> B\n" + "opt x\n" * 300 + "@enduml\n", "203:1: error: blocks are nested more than 200 deep"),
    ],
    ids=["cut short", "note", "endif", "nesting"],
)
def test_faults_are_located(weft, content, message):
    assert "d.puml:" + message in weft("tests", weft.write("d.puml", content).name, status=2).stderr


@pytest.mark.parametrize("name, encode", [("d.txt", str.encode), ("D.PUML", lambda text: text.encode("utf-8-sig"))])
def test_files_as_they_are_saved(weft, name, encode):
    text = "@startuml Demo\r\n\r\n\u00a0\tOPT x\r\nA -> B : é \r\nEND\r\n@enduml"
    assert outline(diagrams_of(weft, weft.write(name, encode(text)))[0]) == [("opt", ("x", ["A>B:é"]))]


def random_sequence(rng):
    lines, depth = ["!define SAY(a,b,c) a -> b : c", '!$word = "hi"', "participant A", 'actor "The user" as B'], 0
    for number in range(25):
        one, other = rng.choices("ABCD", k=2)
        arrow = rng.choice(["->", "-->", "->>", "<-", "<--", "<<-", "-[#red]>", "->o", "-\\", "<->"])
        if rng.random() < 0.15:
            lines.append(rng.choice(["alt", "loop", "par", "break", "critical", "group"]) + f" g{number}")
            depth += 1
        lines.append(rng.choice([f"{one} {arrow} {other} : m{number} $word", f"SAY({one},{other},m{number})"]))
        lines.append(
            rng.choice(["", "== part ==", "...", f"note over {one} : a -> b", f"ref over {one} : r", "' A -> B"])
        )
        if depth and rng.random() < 0.3:
            lines.append("end")
            depth -= 1
    return "\n".join(["@startuml", *lines, *["end"] * depth, "@enduml", ""])


def flatten(items, found):
    for item in items:
        if isinstance(item, str):
            found["refs" if item.startswith("ref ") else "messages"].append(item)
        else:
            found["fragments"] += [item[0]] * (item[0] != "group")
            for _, inner in item[1:]:
                flatten(inner, found)
    return found


@pytest.mark.unsanitized
def test_random_sequence_diagrams_are_read_as_plantuml_reads_them(weft, plantuml):
    paths = [weft.write(f"s{seed}.puml", random_sequence(random.Random(seed))) for seed in range(20)]
    for path, expected in zip(paths, plantuml(paths), strict=True):
        (diagram,) = diagrams_of(weft, path)
        found = flatten(outline(diagram), {"messages": [], "fragments": [], "refs": []})
        counts = [str(len(items)) for items in (diagram["lifelines"], found["fragments"], found["refs"])]
        assert ["SequenceDiagram", *counts, *found["messages"]] == expected
