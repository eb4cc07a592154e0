"""On seeded views of a real jar, the generated tests fail for the criteria that the native check reports."""

import random
import re
import zipfile

import pytest
from support.java import JARS, failures, findings, verdicts

JAR = JARS / "junit4.jar"


def names_in_jar():
    with zipfile.ZipFile(JAR) as archive:
        classes = [name[:-6].replace("/", ".") for name in archive.namelist() if name.endswith(".class")]
    named = [name for name in classes if not re.search(r"\$\d|-info", name)]
    return sorted({name.rpartition(".")[0] for name in named}), sorted(named)


def mapping(dice):
    packages, classes = names_in_jar()
    package, name = dice.choice(packages), dice.choice(classes)
    return dice.choice(
        [
            *[f'package: "{package}"'] * 4,
            f'package: "..{package.rpartition(".")[2]}"',
            f'class: "{name.replace("$", ".")}"',
            f'class: "{package}.*{dice.choice("erns")}"',
            'annotation: "java.lang.Deprecated"',
        ]
    )


def flags(dice, *names):
    return " ".join(f"{name}: true" for name in names if dice.random() < 0.3)


def links(dice, feature, kind, numbers):
    chosen = [f'{kind} "e{number}"' for number in numbers if dice.random() < 0.5]
    return f"{feature}: {', '.join(chosen)}" if chosen else ""


def layered(dice):
    layers = [
        f'Layer "e{n}" {{ {mapping(dice)} {links(dice, "allowedToUse", "Layer", range(n + 1, 4))} }}' for n in range(4)
    ]
    return f"Layered {{ {flags(dice, 'strict', 'complete', 'acyclicPackages')} {' '.join(layers)} }}"


def uses(dice):
    modules = [
        f'Module "e{n}" {{ {mapping(dice)} {links(dice, "uses", "Module", sorted({0, 1, 2} - {n}))} }}'
        for n in range(3)
    ]
    return f"Uses {{ {flags(dice, 'acyclic', 'complete')} {' '.join(modules)} }}"


def decomposition(dice):
    def module(name, inner=""):
        return f'Module "{name}" {{ {mapping(dice)} {flags(dice, "complete" if inner else "hidden")} {inner} }}'

    modules = [module(name, f"submodules: {module(name + '1')}, {module(name + '2')}") for name in "ab"]
    return f"Decomposition {{ {flags(dice, 'acyclic')} {' '.join(modules)} }}"


@pytest.mark.unsanitized
@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("make_view", [layered, uses, decomposition])
def test_the_same_criteria_fail(weft, java, make_view, seed):
    view = make_view(random.Random(seed))
    failed = {re.match(r"\[(.*?)\]", message)[1] for message in failures(verdicts(weft, java, view, JAR)).values()}
    native = {each["rule"] for each in findings(weft, "view.hutn", "--classes", JAR)}
    # A test of placement ends at the first of its three assertions that fails.
    hidden = {"decomposition/placement"} if "decomposition/exists" in native else set()
    assert failed - hidden == native - hidden, view
