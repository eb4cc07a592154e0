"""Flattening state diagrams: worked cases of UML's rules, and random statecharts against an interpreter."""

import random

import pytest
from support.text_diagrams import suite

pytestmark = pytest.mark.unsanitized


def draw(weft, body):
    return weft.write("m.puml", "@startuml\n" + body + "\n@enduml\n")


def steps(weft, body, *options):
    """Each step of the suite, with the result of the step before it."""
    found = set()
    for test in suite(weft, draw(weft, body), *options):
        found |= set(zip([None] + test["outputs"], test["inputs"], test["outputs"]))
    return found


def results(found, event):
    return {output for _, given, output in found if given == event}


def warnings(weft, body):
    return [line for line in weft("tests", draw(weft, body).name).stderr.splitlines() if "warning" in line]


def test_exits_effect_and_entries_run_in_order(weft):
    found = steps(
        weft,
        """
        state A {
          [*] --> A1
          A1 : exit / x1
        }
        state B {
          [*] --> B1 : / begin
          B1 : entry / e1
        }
        A : exit / xa
        B : entry / eb
        [*] --> A
        A --> B : go / act
        B --> B : again
        B : tick / count
        """,
    )
    assert results(found, "go") == {"x1; xa; act; eb; begin; e1; the state is B.B1"}
    assert results(found, "again") == {"eb; begin; e1; the state is B.B1"}
    assert results(found, "tick") == {"count; the state is B.B1"}


def test_an_inner_transition_comes_first_unless_its_guard_fails(weft):
    found = steps(weft, "state A {\n[*] --> A1\nA1 --> A2 : e [ready]\nA2 --> A1 : e\n}\n[*] --> A\nA --> B : e")
    assert {step for step in found if step[0]} >= {
        ("The state is A.A1", "[ready] e", "The state is A.A2"),
        ("The state is A.A1", "[not ready] e", "The state is B"),
        ("The state is A.A2", "e", "The state is A.A1"),
    }
    assert ("The state is A.A2", "e", "The state is B") not in found


def test_one_event_fires_in_every_region_and_completion_waits_for_all(weft):
    found = steps(
        weft,
        """
        [*] --> P
        state P {
          [*] --> A
          A --> B : e / one
          B --> [*] : a
          --
          [*] --> C
          C --> D : e / two
          D --> [*] : b
        }
        P --> Done
        """,
    )
    assert results(found, "e") == {"one; two; the state is P.B and P.D"}
    assert {before for before, given, _ in found if given == "go from P to Done"} == {"The state is the end of P"}


def test_guards_that_exclude_each_other_do_not_fire_together(weft):
    found = steps(weft, "[*] --> P\nstate P {\n[*] --> A\nA --> B : e [x > 0]\n--\n[*] --> C\nC --> D : e [x < 0]\n}")
    first = {output for before, _, output in found if before == "The state is P.A and P.C"}
    assert first == {"The state is P.B and P.C", "The state is P.A and P.D"}


def test_a_choice_gives_a_step_for_each_guard(weft):
    found = steps(
        weft, "state c <<choice>>\n[*] --> A\nA --> c : pay / charge\nc --> B : [ok] / thank\nc --> [*] : else"
    )
    assert results(found, "[ok] pay") == {"charge; thank; the state is B"}
    assert results(found, "[not ok] pay") == {"charge; the machine ends"}


@pytest.mark.parametrize("history, resumed", [("[H]", {"On.A", "On.B.B1"}), ("[H*]", {"On.A", "On.B.B1", "On.B.B2"})])
def test_history_resumes_one_level_or_all(weft, history, resumed):
    body = (
        "[*] --> On\nstate On {\n[*] --> A\nA --> B : b\nstate B {\n[*] --> B1\nB1 --> B2 : n\n}\n}\nOn --> Off : off\n"
    )
    found = steps(weft, body + f"Off --> On{history} : on")
    assert results(found, "on") == {"The state is " + name for name in resumed}


def test_a_fork_and_join_drawn_without_regions(weft):
    body = "state f <<fork>>\nstate j <<join>>\n[*] --> f\nf --> A\nf --> B\nA --> j : a\nB --> j\nj --> C"
    found = steps(weft, body)
    assert results(found, "start") == {"The state is A and B"}
    assert {before for before, _, output in found if output == "The state is C"} == {"The state is B and A done"}


def test_without_an_initial_transition_each_source_is_a_start(weft):
    body = "state f <<fork>>\nA --> B : a\nf --> C\nf --> D"
    assert {step[1:] for step in steps(weft, body) if step[0] is None} == {
        ("start in A", "The state is A"),
        ("start in f", "The state is C and D"),
    }
    assert warnings(weft, body) == ["m.puml:2:1: warning: the machine has no initial transition; it starts in f or A"]


def test_a_join_of_alternatives_merges_them(weft):
    body = "state j <<join>>\n[*] --> A\nA --> B : b\nA --> j : x\nB --> j : y\nj --> C"
    assert results(steps(weft, body), "y") == {"The state is C"}
    assert "each passes it alone" in warnings(weft, body)[0]


def test_the_unlabelled_way_out_of_a_choice_is_its_else(weft):
    found = steps(weft, "state c <<choice>>\n[*] --> A\nA --> c : e\nc --> B : [ok]\nc --> C")
    assert results(found, "[not ok] e") == {"The state is C"}


def test_entry_and_exit_points(weft):
    found = steps(
        weft,
        """
        state S {
          state in <<entryPoint>>
          state out <<exitPoint>>
          [*] --> A
          in --> B : / skip
          A --> B : next
          B --> out : leave
        }
        S : entry / es
        S : exit / xs
        [*] --> Idle
        Idle --> S : slow
        Idle --> in : quick
        out --> Idle : / back
        """,
    )
    assert results(found, "quick") == {"es; skip; the state is S.B"}
    assert results(found, "leave") == {"xs; back; the state is Idle"}


def test_conflicting_transitions_are_tested_one_at_a_time(weft):
    found = steps(weft, "state Out\n[*] --> P\nstate P {\n[*] --> A\nA --> Out : e\n--\n[*] --> C\nC --> D : e\n}")
    assert {step[1:] for step in found if step[0] == "The state is P.A and P.C"} == {
        ("[case 1] e", "The state is Out"),
        ("[case 2] e", "The state is P.A and P.D"),
    }


def test_a_deferred_event_blocks_outer_transitions(weft):
    body = "[*] --> S\nstate S {\n[*] --> A\nA --> B : n\nA : e / defer\n}\nS --> T : e"
    assert {before for before, given, _ in steps(weft, body) if given == "e"} == {"The state is S.B"}
    assert warnings(weft, body) == [
        "m.puml:4:1: warning: no test has an event that 'S.A' defers: tests send only events that fire a transition"
    ]


def test_submachines_and_local_transitions(weft):
    path = weft.write(
        "m.xmi",
        """
        <b:Model xmlns:b="urn:weft:behaviour:1" xmlns:xmi="http://www.omg.org/XMI" xmi:version="2.0">
          <diagrams xmi:type="b:StateMachine" name="Main" id="main">
            <regions>
              <vertices xmi:type="b:Pseudostate" xmi:id="i"/>
              <vertices xmi:type="b:State" xmi:id="S" name="S" entry="in" exit="out">
                <regions><vertices xmi:type="b:State" xmi:id="A" name="A" exit="leave"/></regions>
              </vertices>
              <vertices xmi:type="b:State" xmi:id="U" name="U" submachine="sub">
                <connectionPoints xmi:id="u" name="failed" kind="exitPoint"/>
              </vertices>
            </regions>
            <transitions source="i" target="S"/>
            <transitions source="S" target="A" kind="local"><triggers>local</triggers></transitions>
            <transitions source="S" target="A"><triggers>external</triggers></transitions>
            <transitions source="S" target="U"><triggers>use</triggers></transitions>
            <transitions source="u" target="S" effect="undo"/>
          </diagrams>
          <diagrams xmi:type="b:StateMachine" xmi:id="sub" name="Sub" id="sub">
            <regions><vertices xmi:type="b:State" xmi:id="W" name="W"/></regions>
            <connectionPoints xmi:id="f" name="failed" kind="exitPoint"/>
            <transitions source="W" target="f"><triggers>fail</triggers></transitions>
          </diagrams>
        </b:Model>
        """,
    )
    assert {
        step for test in suite(weft, path, "--diagram", "Main") for step in zip(test["inputs"], test["outputs"])
    } == {
        ("start", "in; the state is S.A"),
        ("local", "leave; the state is S.A"),
        ("external", "leave; out; in; the state is S.A"),
        ("use", "leave; out; the state is U.W"),
        ("fail", "undo; in; the state is S.A"),
    }


def test_a_stated_result_replaces_the_derived_one(weft):
    found = steps(weft, "[*] --> A\nA --> B : go / x\nnote on link : expect: the light is on")
    assert results(found, "go") == {"the light is on"}


def test_a_slash_between_two_events_is_no_effect(weft):
    found = steps(weft, "[*] --> A\nA --> B : ACK\nA --> C : NACK\nB --> A : ACK/NACK\nC --> A : a/b")
    assert results(found, "ACK/NACK") == {"The state is A"}
    assert results(found, "a") == {"b; the state is A"}


def test_a_product_has_only_its_own_states_and_transitions(weft):
    body = (
        "[*] --> A\nstate Receipt <<optional>>\nA --> Receipt : print\nA --> B : tip <<optional>> Tips\nA --> B : pay"
    )
    assert {given for _, given, _ in steps(weft, body, "--product", "Tips")} == {"start", "tip", "pay"}
    assert {given for _, given, _ in steps(weft, body, "--product", "Receipt")} == {"start", "print", "pay"}


@pytest.mark.parametrize(
    "body, line, reason",
    [
        ("[*] --> A\nB --> A : e", 3, "nothing leads to 'B' from the start"),
        ("[*] --> S\nS --> B : e\nstate S {\n[*] --> A\nA --> A : e\n}", 3, "a state inside 'S' always takes"),
        (
            "state j <<join>>\nstate P {\n[*] --> A\nA --> j\n--\n[*] --> B\nC --> j\n}\n[*] --> P",
            5,
            "never active together",
        ),
        ("state c <<choice>>\n[*] --> A\nA --> c : e\nc --> c : [x]", 4, "cycle of pseudostates"),
    ],
)
def test_a_transition_that_cannot_fire_is_named_with_the_reason(weft, body, line, reason):
    first = warnings(weft, body)[0]
    assert first.startswith(f"m.puml:{line}:1: warning: no test has the transition") and reason in first


def test_too_many_configurations_are_refused(weft):
    regions = "\n--\n".join(f"[*] --> A{n}\nA{n} --> B{n} : e{n}\nB{n} --> A{n} : e{n}" for n in range(13))
    result = weft("tests", draw(weft, f"[*] --> P\nstate P {{\n{regions}\n}}").name, status=2)
    assert "m.puml:1:1: error: cannot test 'm': flattened, it has more than 50000 transitions" in result.stderr


class State:
    """A random statechart, and UML's semantics for it, written recursively and apart from Weft's."""

    def __init__(self, rng, name, parent, depth):
        self.name, self.parent, self.moves, self.current, self.remembered = name, parent, {}, [], None
        count = 1 if parent is None else rng.choice([0, 0, 1, 2]) if depth < 3 else 0
        self.regions = [[State(rng, f"{name}{r}{n}", self, depth + 1) for n in range(2)] for r in range(count)]

    def all(self):
        return [self] + [inner for region in self.regions for state in region for inner in state.all()]

    def connect(self, rng):
        """Each transition stays in its source's region, so that none conflicts with another."""
        for region in self.regions:
            for state in region:
                for event in rng.sample("abcd", 2):
                    sibling = rng.choice(region)
                    target = rng.choice(sibling.all())
                    state.moves[event] = (sibling, target, len(target.regions) == 1 and rng.random() < 0.4)
                state.connect(rng)

    def declaration(self):
        inside = [f"[*] --> {region[0].name}\n" for region in self.regions]
        inside = ["".join(s.declaration() for s in region) + start for region, start in zip(self.regions, inside)]
        if self.parent is None:
            return inside[0]
        body = " {\n" + "--\n".join(inside) + "}" if inside else ""
        return f"state {self.name}{body}\n{self.name} : entry / +{self.name}\n{self.name} : exit / -{self.name}\n"

    def text(self):
        return self.declaration() + "\n".join(
            f"{state.name} --> {target.name}{'[H]' if history else ''} : {event} / {state.name}{event}"
            for state in self.all()
            for event, (_, target, history) in state.moves.items()
        )

    def enter_towards(self, target, history, log):
        """Enters the states down to the target, and gives the regions that are left to fill."""
        log.append("+" + self.name)
        self.current = [None] * len(self.regions)
        for index, region in enumerate(self.regions):
            for state in region:
                if target in state.all():
                    self.current[index] = state
                    state.enter_towards(target, history, log)
        if self is target and history and self.remembered:
            self.current = [self.remembered]
            self.remembered.enter_towards(None, False, log)

    def fill(self, log):
        for index, region in enumerate(self.regions):
            if self.current[index] is None:
                self.current[index] = region[0]
                region[0].enter_towards(None, False, log)
            self.current[index].fill(log)

    def leave(self, log):
        for state in self.current:
            state.leave(log)
        self.remembered = self.current[0] if self.current else None
        log.append("-" + self.name)

    def send(self, event, log):
        fired = False
        for index, state in enumerate(self.current):
            if state.send(event, log):
                fired = True
            elif event in state.moves:
                sibling, target, history = state.moves[event]
                state.leave(log)
                log.append(state.name + event)
                self.current[index], fired = sibling, True
                sibling.enter_towards(target, history, log)
                sibling.fill(log)
        return fired

    def start(self, log):
        for state in self.all():
            state.remembered = None
        self.current = [None]
        self.fill(log)


@pytest.mark.parametrize("seed", range(25))
def test_random_statecharts_behave_as_an_interpreter_says(weft, seed):
    rng = random.Random(seed)
    machine = State(rng, "S", None, 0)
    machine.connect(rng)
    tested = set()
    for test in suite(weft, draw(weft, machine.text()), "--method", "tour"):
        for event, output in zip(test["inputs"], test["outputs"]):
            log = []
            machine.start(log) if event == "start" else machine.send(event, log)
            # UML does not say in which order the regions of a state are entered.
            assert sorted(output.split("; ")[:-1]) == sorted(log)
            tested |= set(log)
    log = []
    for _ in range(20):
        machine.start(log)
        for event in rng.choices("abcd", k=30):
            machine.send(event, log)
    assert set(log) <= tested
