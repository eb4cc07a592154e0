"""Guards as sets of worlds. A world gives each proposition and subject a value; a set of worlds is a bit mask."""

import functools
import itertools
import math
import operator
import re
from dataclasses import dataclass

COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
}
CONSTANTS = (1, 3, 5)
# One real number for each constant, and for each gap beside one.
NUMBERS = range(7)
ANSWERS = ("red", "green", "blue")
# The reader that hears every step.
ANYONE = "*"


def parse(text):
    """A tree of ("is", name), ("compare", name, sign, number), ("not", tree), ("and", *trees) and ("or", *trees)."""
    question, _, answer = text.rpartition("? ")
    if question and answer in ANSWERS:
        return ("compare", question, "==", ANSWERS.index(answer))
    if question and answer in ("yes", "no"):
        return parse(question) if answer == "yes" else ("not", parse(question))
    if text.startswith("none of: "):
        return ("not", ("or", *map(parse, text.removeprefix("none of: ").split("; "))))
    words = [word.strip() for word in re.split(r"(\b(?:and|or|not|no)\b|!(?!=)|[()])", text) if word.strip()]

    def joined(word, part):
        parts = [part()]
        while words[:1] == [word]:
            words.pop(0)
            parts.append(part())
        return (word, *parts) if parts[1:] else parts[0]

    def either():
        return joined("or", lambda: joined("and", single))

    def single():
        word = words.pop(0)
        if word in ("not", "no", "!"):
            return ("not", single())
        if word == "(":
            tree = either()
            assert words.pop(0) == ")", f"unreadable guard: {text}"
            return tree
        match = re.fullmatch(r"(\w+) ([<>=!]=?) (\d+)", word)
        return ("compare", match[1], match[2], int(match[3])) if match else ("is", word)

    tree = either()
    assert not words, f"unreadable guard: {text}"
    return tree


def leaves(tree):
    return [tree] if tree[0] in ("is", "compare") else [leaf for part in tree[1:] for leaf in leaves(part)]


def subjects(tree):
    return {leaf[1] for leaf in leaves(tree) if leaf[0] == "compare"}


def conjuncts(tree):
    if tree[0] == "and":
        return [found for part in tree[1:] for found in conjuncts(part)]
    if tree[0] == "not" and tree[1][0] == "or":
        return [found for part in tree[1][1:] for found in conjuncts(("not", part))]
    return conjuncts(tree[1][1]) if tree[0] == "not" and tree[1][0] == "not" else [tree]


@dataclass(eq=False)
class Fact:
    worlds: int
    names: frozenset
    subjects: set


class Logic:
    """The worlds of one diagram. `possible` holds those in which the operands of each alt exclude each other."""

    def __init__(self, guards, alts):
        sizes = {leaf[1]: len(NUMBERS) if leaf[0] == "compare" else 2 for tree in guards for leaf in leaves(tree)}
        count, stride = math.prod(sizes.values()), 1
        self.all = self.possible = (1 << count) - 1
        self.values, self.interned = {}, {}
        for name, size in sizes.items():
            lowest = int(("0" * (stride * (size - 1)) + "1" * stride) * (count // (stride * size)), 2)
            self.values[name] = [lowest << (stride * value) for value in range(size)]
            stride *= size
        self.worlds, self.read = functools.cache(self.worlds), functools.cache(self.read)
        self.linked = {name: {name} for name in sizes}
        for tree in guards:
            self.link(tree)
        for first, second in (pair for alt in alts for pair in itertools.combinations(alt, 2)):
            if not self.are_ordered(first, second):
                self.possible &= ~self.worlds(("and", first, second))
                self.link(("and", first, second))

    def link(self, tree):
        names = set().union(*(self.linked[leaf[1]] for leaf in leaves(tree)))
        self.linked.update(dict.fromkeys(names, names))

    def worlds(self, tree):
        kind, *parts = tree
        if kind == "not":
            return self.all & ~self.worlds(parts[0])
        if kind == "and":
            return functools.reduce(operator.and_, map(self.worlds, parts), self.all)
        if kind == "or":
            return functools.reduce(operator.or_, map(self.worlds, parts), 0)
        assert parts[0] in self.values, f"the diagram has no condition '{parts[0]}'"
        values = self.values[parts[0]]
        return values[1] if kind == "is" else sum(values[n] for n in NUMBERS if COMPARISONS[parts[1]](n, parts[2]))

    def are_ordered(self, first, second):
        """Whether two operands of an alt are tried in turn, instead of excluding each other."""
        both = self.worlds(("and", first, second))
        return bool(subjects(first) & subjects(second)) or both in (self.worlds(first), self.worlds(second))

    def in_turn(self, guard, earlier):
        """What holds when an operand is taken after the `earlier` ones."""
        taken = guard
        for other in earlier:
            if self.are_ordered(guard, other) and self.worlds(("and", guard, ("not", other))):
                taken = ("and", taken, ("not", other))
        return taken

    def facts(self, tree):
        """One fact for each conjunct, so that one of them can change while the others stay."""
        names = {part: frozenset(self.linked[leaves(part)[0][1]]) for part in conjuncts(tree)}
        made = (Fact(self.worlds(part), names[part], subjects(part)) for part in names)
        return frozenset(self.interned.setdefault(fact.worlds, fact) for fact in made)

    def agree(self, facts):
        return bool(functools.reduce(operator.and_, (fact.worlds for fact in facts), self.possible))

    def read(self, known, facts, reader, by_value):
        """What may be known after reading `facts`, each with its number of changes.

        `known` is a set of pairs: a fact, and who has received a message since it was read.
        `by_value` lets a number that changes take all that was known of it along.
        """
        older = {(fact, heard) for fact, heard in known if fact not in facts}
        fresh = {(fact, frozenset()) for fact in facts}
        loose = [pair for pair in older if reader in pair[1]]
        if not self.agree(fact for fact, _ in older.difference(loose) | fresh):
            return []
        dropped = []
        for size in range(len(loose) + 1):
            for some in map(set, itertools.combinations(loose, size)):
                if not any(less <= some for less in dropped) and self.agree(fact for fact, _ in older - some | fresh):
                    dropped.append(some)
            if dropped == [set()]:
                break
        for some in dropped if by_value else []:
            changed = set().union(*(fact.subjects for fact, _ in some))
            some.update(pair for pair in loose if pair[0].subjects & changed)
        return [(frozenset(older - some | fresh), int(bool(some))) for some in dropped]
