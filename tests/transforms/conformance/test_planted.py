"""For every criterion of every viewpoint, a seeded violation and a seeded typo in the view: none exits with 0."""

import random
import re

import pytest
from support.faults import FAULTS
from support.faults.project import options, prepare

CRITERIA = sorted({(viewpoint, fault.criterion) for viewpoint, faults in FAULTS.items() for fault in faults})
TOKEN = re.compile(r'//[^\n]*|"(?:[^"\\]|\\.)*"|\w+|\S')


def slip(word, chance):
    """The word with two letters swapped, or one dropped, doubled or mistyped."""
    at = chance.randrange(len(word) - 1)
    slips = {
        word[:at] + word[at + 1] + word[at] + word[at + 2 :],
        word[:at] + word[at + 1 :],
        word[:at] + word[at] + word[at:],
        word[:at] + "q" + word[at + 1 :],
    }
    return chance.choice(sorted(slips - {word}))


def meaningful_words(view):
    """The spans of all words but comments, descriptions and the names that elements are given."""
    tokens = [token for token in TOKEN.finditer(view) if not token[0].startswith("//")]
    for index, token in enumerate(tokens[:-1]):
        is_given_name = token[0].startswith('"') and tokens[index + 1][0] == "{"
        if not is_given_name and tokens[index - 2][0] != "description":
            for word in re.finditer(r"[A-Za-z]{3,}", token[0]):
                yield token.start() + word.start(), token.start() + word.end(), token[0].startswith('"')


def conform(weft, classes):
    views = sorted(path.name for path in weft.folder.glob("*.hutn"))
    return weft("conform", *views, *options(classes), status=None)


def assert_typo_fails(weft, classes, view, start, end, chance):
    typo = slip(view[start:end], chance)
    weft.write("view.hutn", view[:start] + typo + view[end:])
    assert conform(weft, classes).returncode != 0, f"{view[start:end]} -> {typo} in {view[:end].splitlines()[-1]}"


@pytest.mark.unsanitized
@pytest.mark.parametrize("viewpoint, criterion", CRITERIA)
def test_a_violation_fails_and_so_does_a_typo(weft, java, viewpoint, criterion):
    chance = random.Random(f"{viewpoint}/{criterion}")
    fault = chance.choice([fault for fault in FAULTS[viewpoint] if fault.criterion == criterion])
    classes = prepare(weft, java, viewpoint, [fault.given])
    assert conform(weft, classes).returncode == 0
    view = weft.read("view.hutn")
    start, end, _ = chance.choice([span for span in meaningful_words(view) if span[2]])
    assert_typo_fails(weft, classes, view, start, end, chance)

    classes = prepare(weft, java, viewpoint, [fault.given, fault.edit], fault.repack)
    result = conform(weft, classes)
    assert result.returncode == 1 and f"[{viewpoint}/{criterion}]" in result.stdout
    view = weft.read("view.hutn")
    for start, end, _ in chance.sample(list(meaningful_words(view)), 2):
        assert_typo_fails(weft, classes, view, start, end, chance)


@pytest.mark.unsanitized
@pytest.mark.parametrize("viewpoint", FAULTS)
def test_a_typo_in_any_name_or_pattern_fails(weft, java, viewpoint):
    """Each value of the example, and each that a fault's `given` adds."""
    chance, seen = random.Random(viewpoint), set()
    for given in dict.fromkeys([None, *(fault.given for fault in FAULTS[viewpoint])]):
        classes = prepare(weft, java, viewpoint, [given])
        view = weft.read("view.hutn")
        for start, end, is_value in meaningful_words(view):
            context = re.search(r"\w*:[^:]*$", view[:end])
            if is_value and context and context[0] not in seen:
                seen.add(context[0])
                assert_typo_fails(weft, classes, view, start, end, chance)
