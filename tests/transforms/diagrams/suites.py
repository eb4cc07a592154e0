"""Runs `weft tests` and reads what it prints."""

import json
import textwrap


def suite(weft, *arguments):
    return [json.loads(line) for line in weft("tests", *arguments, "--format", "jsonl").stdout.splitlines()]


def draw(weft, body, name="d.puml"):
    return weft.write(name, f"@startuml\n{textwrap.dedent(body).strip()}\n@enduml\n").name


def inputs(weft, body, *options):
    """Each test of a PlantUML diagram as one string."""
    return ["; ".join(test["inputs"]) for test in suite(weft, draw(weft, body), *options)]


def content(tests):
    return [(test["inputs"], test["outputs"]) for test in tests]


def assert_prefix_free(tests):
    words = sorted(test["inputs"] for test in tests)
    for shorter, longer in zip(words, words[1:]):
        assert longer[: len(shorter)] != shorter
