"""weft minimise, weft diff and weft score, against plain searches in Python."""

import csv
import json
import random

import pytest
from support import ROOT, mealy

DOOR = ROOT / "examples/door/door.dot"


def read_csv_machine(text):
    numbers, machine = {}, []

    def number(name):
        if name not in numbers:
            numbers[name] = len(machine)
            machine.append({})
        return numbers[name]

    for row in csv.DictReader(text.splitlines()):
        state = number(row["state"])
        if row["input"]:
            machine[state][row["input"]] = (row["output"], number(row["next state"]))
    return machine


def test_minimise_keeps_the_behaviour_and_no_more_states_than_it_needs(weft):
    rng = random.Random(1)
    for _ in range(10):
        small = mealy.draw(rng, 4, 2, 2, rng.choice([1, 0.8]))
        machine = [{i: (o, t + 4 * rng.randrange(3)) for i, (o, t) in row.items()} for row in small * 3]
        weft.write("m.dot", mealy.as_dot(machine))
        minimal = read_csv_machine(weft("minimise", "m.dot", "--format", "csv").stdout)
        assert mealy.distance(machine, minimal) is None
        assert len(minimal) == len(mealy.minimal_states(machine))


def test_minimise_names_what_it_found(weft):
    weft.write("m.csv", "state,input,output,next\na,x,0,b\na,y,0,c\nb,x,1,d\nc,x,1,d\nd,y,0,a\nlost,x,0,a\n")
    result = weft("minimise", "m.csv")
    assert result.stdout == "state,input,output,next state\na,x,0,b\na,y,0,b\nb,x,1,d\nd,y,0,a\n"
    assert result.stderr.splitlines() == [
        "m: 5 states, 3 after minimising",
        "  unreachable: lost",
        "  equivalent: b = c",
        "  cannot be told apart (1 pair): 'b' and 'd'",
    ]


def test_diff_gives_a_shortest_word(weft):
    rng = random.Random(2)
    lengths = set()
    for _ in range(15):
        old = mealy.draw(rng, 12, 2, 2, rng.choice([1, 0.9]))
        new = [dict(row) for row in old]
        state, name = rng.choice(sorted(mealy.transitions(old)))
        new[state][name] = (old[state][name][0], rng.choice([rng.randrange(12)] * 4 + [old[state][name][1]]))
        weft.write("old.dot", mealy.as_dot(old))
        weft.write("new.dot", mealy.as_dot(new))
        length = mealy.distance(old, new)
        result = json.loads(weft("diff", "old.dot", "new.dot", "--format", "json", status=1 if length else 0).stdout)
        lengths.add(length)
        if length:
            assert len(result["inputs"]) == length and result["old"]["outputs"] != result["new"]["outputs"]
            for machine, outputs in [(old, result["old"]["outputs"]), (new, result["new"]["outputs"])]:
                mealy.replay(machine, [{"inputs": result["inputs"][: len(outputs)], "outputs": outputs}])
    assert None in lengths and len(lengths) > 3


def test_diff_as_text(weft):
    weft.write("a.dot", 'digraph { __start0 -> a\na -> b [label="x/1"]\nb -> b [label="y/2"] }')
    weft.write("b.csv", "state,input,output,next\np,x,1,q\n")
    assert weft("diff", "a.dot", "b.csv", status=1).stdout.splitlines() == [
        "The machines differ after 2 inputs:",
        "   1  x / 1",
        "   2  y",
        "a.dot:3: state 'b' gives '2'",
        "b.csv: state 'q' has no such input",
    ]


def outputs_of(machine, word):
    state, outputs = 0, []
    for name in word:
        output, state = machine[state][name]
        outputs.append(output)
    return outputs


def test_score_counts_as_running_every_mutant_does(weft):
    rng = random.Random(3)
    for _ in range(6):
        while len(mealy.minimal_states(machine := mealy.draw(rng, 5))) < 5:
            pass
        words = [rng.choices("ab", k=rng.randint(1, 8)) for _ in range(3)]
        weft.write("m.dot", mealy.as_dot(machine))
        weft.write("suite.txt", "".join(" ".join(word) + "\n" for word in words))
        score = json.loads(weft("score", "m.dot", "suite.txt", "--format", "json", "--list", 99, status=1).stdout)
        expected = {
            kind: {"killed": 0, "survived": 0, "equivalent": 0, "sampled": False} for kind in ("output", "target")
        }
        for state, name in mealy.transitions(machine):
            output, target = machine[state][name]
            for wrong in range(5):
                mutant = [dict(row) for row in machine]
                mutant[state][name] = ("?" if wrong == target else output, wrong)
                killed = any(outputs_of(mutant, word) != outputs_of(machine, word) for word in words)
                verdict = "killed" if killed else "survived" if mealy.distance(machine, mutant) else "equivalent"
                expected["output" if wrong == target else "target"][verdict] += 1
        assert {kind: score["mutants"][kind] for kind in expected} == expected
        taken = mealy.replay(machine, [{"inputs": word, "outputs": outputs_of(machine, word)} for word in words])
        assert score["transitions"] == {"covered": len(taken), "total": 10}
        assert len(score["survivors"]) == score["survived"]
        witnesses = "".join(" ".join(survivor["witness"]) + "\n" for survivor in score["survivors"])
        weft.write("suite.txt", weft.read("suite.txt") + witnesses)
        assert "mutation score  100.00%" in weft("score", "m.dot", "suite.txt").stdout


@pytest.mark.parametrize("extension", ["jsonl", "csv", "xmi"])
def test_a_complete_suite_scores_in_full_within_its_bound(weft, extension):
    weft("tests", DOOR, "-o", f"suite.{extension}")
    assert "mutation score  100.00%  125 of 125" in weft("score", DOOR, f"suite.{extension}").stdout
    beyond = weft("score", DOOR, f"suite.{extension}", "--extra-states", 1, "--mutants", 500, status=1).stdout
    assert "leads to a copy of" in beyond
    weft("score", DOOR, f"suite.{extension}", "--extra-states", 1, "--mutants", 500, "--minimum", 10)


def test_extra_states_are_killed_by_a_suite_made_for_them(weft):
    weft("tests", DOOR, "--method", "shortest", "--extra-states", 2, "-o", "suite.jsonl")
    assert (
        "extra states    100.00%" in weft("score", DOOR, "suite.jsonl", "--extra-states", 2, "--mutants", 9000).stdout
    )


def test_score_names_tests_that_contradict_the_machine(weft):
    weft.write(
        "s.jsonl", '{"id": "A", "inputs": ["push", "pull"], "outputs": ["opens", "shuts"]}\n\n{"inputs": ["kick"]}'
    )
    text = weft("score", DOOR, "s.jsonl", "--minimum", 0, status=1).stdout
    assert "s.jsonl:1: A, step 2: 'pull' gives 'closes' in the machine, not 'shuts'" in text
    assert "s.jsonl:3: T2, step 1: state 'closed' has no input 'kick'" in text


def test_score_takes_any_vector_of_a_cube(weft):
    weft.write("m.kiss2", "1- a a 1-\n0- a a 00\n")
    weft.write("s.jsonl", '{"inputs": ["11", "01"], "outputs": ["10", "00"]}\n')
    assert "transitions     100.00%  2 of 2" in weft("score", "m.kiss2", "s.jsonl").stdout


@pytest.mark.parametrize(
    "line, message",
    [
        ('{"inputs": ["push"', "each line must be a test as a JSON object"),
        ('{"inputs": "push"}', 'a test needs "inputs", an array of strings'),
        ('{"inputs": ["push"], "outputs": []}', "this test has 1 inputs but 0 outputs"),
    ],
)
def test_a_bad_suite_is_located(weft, line, message):
    weft.write("s.jsonl", '{"inputs": []}\n' + line)
    assert f"s.jsonl:2:1: error: {message}" in weft("score", DOOR, "s.jsonl", status=2).stderr


def test_a_suite_as_people_type_it(weft):
    weft.write("s.csv", "Door tests;;\nTest;Input;Expected\nA;push;opens\n;pull ;closes\n;;\nB;code;locks\nTotal;;\n")
    assert weft("score", DOOR, "s.csv", "--minimum", 0).stdout.startswith("2 tests, 3 steps\n")


def test_score_takes_a_diagram(weft):
    weft.write("d.puml", "@startuml\nA -> B: ask\nalt known\nB --> A: yes\nelse\nB --> A: no\nend\n@enduml\n")
    weft("tests", "d.puml", "-o", "s.jsonl")
    assert "steps           100.00%  3 of 3" in weft("score", "d.puml", "s.jsonl").stdout
    weft.write("s.jsonl", weft.read("s.jsonl").splitlines()[0])
    assert "Drawn, but not taken (2):\n  d.puml:5: " in weft("score", "d.puml", "s.jsonl", status=1).stdout


def test_a_workbook_scores_as_the_same_suite_in_csv_does(weft):
    for name in ("s.csv", "s.xlsx"):
        weft("tests", DOOR, "-o", name)
    assert weft("score", DOOR, "s.xlsx").stdout == weft("score", DOOR, "s.csv").stdout
