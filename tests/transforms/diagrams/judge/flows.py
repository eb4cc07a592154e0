"""One product's control flow: nodes joined by ways, with references and the rounds of loops unfolded."""

from dataclasses import dataclass, field

from transforms.diagrams.judge.conditions import ANYONE, Logic, parse
from transforms.diagrams.judge.drawings import Diagram, Fragment, Operand, Step, Transition, has, walk

EXIT = "exit loop"


@dataclass(eq=False)
class Node:
    ways: list = field(default_factory=list)
    # Taken only where none of the ways can be.
    otherwise: object = None


@dataclass(eq=False)
class Way:
    """Reads its guard, then does its step. `holds` is the guard with all that follows from taking it.

    A goal is ("step", element), ("branch", fragment, which), ("round", loop, count) or ("rounds", loop, count).
    `mark` is what a test says for a way of a loop that has no condition. It counts as at least `changes`.
    """

    target: Node
    goals: tuple = ()
    guard: tuple = None
    reader: str = ANYONE
    holds: tuple = None
    mark: str = None
    step: object = None
    changes: int = 0


def guards(elements):
    return [parse(one.guard) for one in elements if getattr(one, "guard", None) not in (None, "else")]


def alts(diagram):
    return [guards(one.operands) for one in walk(diagram.items) if isinstance(one, Fragment) and one.operator == "alt"]


def logic_of(diagram):
    return Logic(guards(walk(diagram.items)), alts(diagram))


def reader(*places):
    """The sender of the first message in the first of these that has one."""
    return next((one.sender for one in walk(places) if isinstance(one, Step) and one.sender), ANYONE)


def drawn_goals(diagram, product):
    """The branches and steps that the summary counts."""
    goals = set()
    for one in walk(diagram.items, product):
        if isinstance(one, (Step, Transition)):
            goals.add(("step", one))
        elif isinstance(one, Fragment) and is_decision(one):
            goals |= {("branch", one, which) for which in range(max(2, len(one.operands)))}
    return goals


def is_decision(fragment):
    operators = ("alt", "opt", "break", "loop", "repeat", "if", "switch")
    return fragment.operator in operators and not fragment.operands[0].feature


class Flow:
    """Built backwards: each method takes the node that follows, and the one that a break leads to."""

    def __init__(self, diagram, product):
        self.product, self.logic, self.end = product, logic_of(diagram), Node()
        is_machine = diagram.kind == "state"
        self.start = self.machine(diagram.items) if is_machine else self.items(diagram.items, self.end, self.end)

    def items(self, items, after, broken):
        for item in reversed(items):
            after = self.item(item, after, broken) if has(self.product, item) else after
        return after

    def item(self, item, after, broken):
        if isinstance(item, str):
            return {"note": after, "stop": self.end, "break": broken}[item]
        if isinstance(item, Step):
            return Node([Way(after, (("step", item),), step=item)])
        if isinstance(item, Diagram):
            return self.items(item.items, after, after)
        if isinstance(item, Operand):
            return self.items(item.items, after, broken)
        if item.operands[0].feature:
            present = [Way(self.item(one, after, broken)) for one in item.operands if has(self.product, one)]
            return Node(present) if present else after
        if item.operator in ("loop", "repeat"):
            return self.loop(item, after)
        if is_decision(item):
            return self.decision(item, after, broken)
        for operand in reversed(item.operands):
            after = self.item(operand, after, after if item.operator == "par" else broken)
        return after

    def decision(self, fragment, after, broken):
        node, trees = Node(), guards(fragment.operands)
        none = ("not", ("or", *trees))
        for which, operand in enumerate(fragment.operands):
            body = self.item(operand, broken if fragment.operator == "break" else after, broken)
            way = Way(body, (("branch", fragment, which),), none, reader(operand, fragment))
            if operand.guard:
                way.guard, way.holds = trees[which], self.logic.in_turn(trees[which], trees[:which])
            node.ways.append(way)
        if len(fragment.operands) == 1:
            node.ways.append(Way(after, (("branch", fragment, 1),), none, reader(fragment)))
        elif fragment.operator == "alt" and fragment.operands[-1].guard:
            node.otherwise = Way(after, holds=none)
        return node

    def loop(self, loop, after):
        (least, most), (operand,) = loop.rounds, loop.operands
        guard = parse(operand.guard) if operand.guard else None
        is_repeat = loop.operator == "repeat"
        # The last head of a loop without a bound stands for all later ones.
        heads = [Node() for _ in range((most or max(least, 2)) + 1)]
        for count, head in enumerate(heads):
            who = ANYONE if count else reader(loop)
            if count != most:
                body = self.item(operand, heads[min(count + 1, len(heads) - 1)], after)
                goals = (("branch", loop, 0), ("round", loop, count + 1))
                head.ways.append(Way(body) if count < is_repeat else Way(body, goals, guard, who, mark=loop.spelling))
            if count >= max(least, is_repeat):
                goals = (("branch", loop, 1), ("rounds", loop, count))
                # At its bound a loop ends whatever its guard says.
                way = Way(after, goals, mark=EXIT)
                if guard and count != most:
                    way = Way(after, goals, ("not", guard), who, changes=int(count > is_repeat))
                head.ways.append(way)
        return heads[0]

    def machine(self, transitions):
        transitions = [one for one in transitions if has(self.product, one)]
        initial = {one.owner: one for one in transitions if one.source == "[*]"}
        owners = {name: one.owner for one in transitions for name in (one.source, one.target)}
        nodes = {name: Node() for name in owners} | {"[*]": self.end}

        def way(one, first, competing=()):
            """The guards of a choice are read in the same step as the transition that enters it."""
            guard = ("not", ("or", *guards(competing))) if one.guard == "else" else one.guard and parse(one.guard)
            if one.target.startswith("c"):
                onward = [other for other in transitions if other.source == one.target]
                return Way(Node([way(other, first, onward) for other in onward]), (("step", one),), guard)
            if one.target in initial:
                return Way(Node([way(initial[one.target], first)]), (("step", one),), guard)
            return Way(nodes[one.target], (("step", one),), guard, step=first)

        for name in sorted(set(nodes) - {"[*]"}):
            leaving = [one for one in transitions if one.source == name]
            inherited = [one for one in transitions if one.source == owners[name]]
            nodes[name].ways = [way(one, one) for one in leaving + inherited]
        return Node([way(initial[None], initial[None])])
