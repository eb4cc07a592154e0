"""Diagrams as trees, and their PlantUML. Writing a diagram gives each element its line."""

import itertools
from dataclasses import dataclass, field

LIFELINES = "ABC"


@dataclass(eq=False)
class Step:
    """A message or an action. With several receivers, it is a ref that has no body."""

    text: str
    sender: str = None
    receivers: str = ""
    arrow: str = "->"
    feature: str = None
    line: int = 0


@dataclass(eq=False)
class Operand:
    """In an activity, `guard` is the question and its answer: `paid? no`."""

    items: list
    guard: str = None
    feature: str = None


@dataclass(eq=False)
class Fragment:
    """`spelling` is the stereotype of variants, the bounds of a loop as written, or another way to draw the same."""

    operator: str
    operands: list
    spelling: str = ""
    rounds: tuple = (0, None)
    line: int = 0
    last_line: int = 0


@dataclass(eq=False)
class Transition:
    source: str
    target: str
    text: str = ""
    guard: str = None
    feature: str = None
    owner: str = None
    line: int = 0


@dataclass(eq=False)
class Diagram:
    """Items are steps, fragments, the diagrams referred to and the words note, stop and break; or transitions."""

    kind: str
    name: str
    items: list
    parents: dict = field(default_factory=dict)
    constraints: list = field(default_factory=list)

    def products(self):
        """Every valid product, by trying all sets of features."""
        names = sorted(self.parents)
        sets = (set(itertools.compress(names, bits)) for bits in itertools.product((0, 1), repeat=len(names)))
        return [chosen for chosen in sets if self.is_valid(chosen)]

    def is_valid(self, chosen):
        for point in walk(self.items, chosen):
            if isinstance(point, Fragment) and point.spelling.startswith("alternative"):
                count = sum(operand.feature in chosen for operand in point.operands)
                if count == 0 or count > 1 and point.spelling == "alternative_XOR":
                    return False
        for kind, left, right in self.constraints:
            if left in chosen and (right in chosen) == (kind == "mutex"):
                return False
        return all(self.parents[name] is None or self.parents[name] in chosen for name in chosen)


def has(product, element):
    """The product None stands for the diagram as drawn."""
    return product is None or getattr(element, "feature", None) in (None, *product)


def walk(items, product=None):
    """A product's elements in drawn order, with those of the diagrams referred to."""
    for item in items:
        if has(product, item):
            yield item
            yield from walk(getattr(item, "operands", []) + getattr(item, "items", []), product)


def plantuml(diagrams):
    lines = []
    parts = [part for diagram in diagrams for part in walk(diagram.items) if isinstance(part, Diagram)]
    for diagram in dict.fromkeys(diagrams + parts):
        lines += ["@startuml", f"title {diagram.name}"]
        if diagram.kind == "sequence":
            lines += [f"participant {name}" for name in LIFELINES]
            write_sequence(diagram.items, lines)
        elif diagram.kind == "activity":
            lines.append("start")
            write_activity(diagram.items, lines)
        else:
            write_states(diagram.items, lines)
        if diagram.constraints:
            lines += ["legend", *(f"<<{kind}>> {a}, {b}" for kind, a, b in diagram.constraints), "end legend"]
        lines.append("@enduml")
    return "\n".join(lines) + "\n"


def optional(element):
    return f" <<optional>> {element.feature}" if element.feature else ""


def write_fragment(fragment, openings, closing, write, lines):
    fragment.line = len(lines) + 1
    for opening, operand in zip(openings, fragment.operands):
        lines += [" ".join(line.split()) for line in opening.splitlines()]
        write(operand.items, lines)
    lines += [closing] if closing else []
    fragment.last_line = len(lines)


def write_sequence(items, lines):
    for item in items:
        if item == "note":
            lines.append("note over A : a remark")
        elif isinstance(item, Diagram):
            lines.append(f"ref over A, B : {item.name}")
        elif isinstance(item, Step):
            head = f"{item.sender} {item.arrow} {item.receivers}"
            lines.append(f"{head if item.sender else 'ref over ' + ', '.join(item.receivers)} : {item.text}")
            lines[-1] += optional(item)
            item.line = len(lines)
        else:
            first, *rest = (
                f"<<{item.spelling}>> {one.feature}" if one.feature else one.guard or "" for one in item.operands
            )
            opening = f"{item.operator} {item.spelling * (item.operator == 'loop')} {first}"
            opening = f"group Outcome [{first}]" if item.spelling == "group" else opening
            write_fragment(item, [opening] + [f"else {text}" for text in rest], "end", write_sequence, lines)


def write_activity(items, lines):
    for item in items:
        if isinstance(item, str):
            lines.append("note right : a remark" if item == "note" else item)
        elif isinstance(item, Step):
            lines.append(f":{item.text}{optional(item)};")
            item.line = len(lines)
        else:
            write_fragment(item, *activity_brackets(item), write_activity, lines)


def activity_brackets(fragment):
    if fragment.operator == "par":
        return ["fork", "fork again"], "end fork"
    question = fragment.operands[0].guard.rpartition(" ")[0]
    answers = [operand.guard.split()[-1] for operand in fragment.operands]
    other = "no" if answers[0] == "yes" else "yes"
    if fragment.operator == "loop":
        return [f"while ({question}) is ({answers[0]})"], f"endwhile ({other})"
    if fragment.operator == "repeat":
        return ["repeat"], f"repeat while ({question}) is ({answers[0]}) not ({other})"
    if fragment.operator == "switch":
        return [f"switch ({question})\ncase ({answers[0]})"] + [f"case ({one})" for one in answers[1:]], "endswitch"
    is_bare = fragment.spelling == "bare"
    last = "" if is_bare and not fragment.operands[1].items else "else" if is_bare else f"else ({other})"
    return [f"if ({question}) then ({answers[0]})", last], "endif"


def write_states(transitions, lines):
    choices = sorted({one.source for one in transitions if one.source.startswith("c")})
    lines += [f"state {name} <<choice>>" for name in choices]
    owners = sorted({one.owner for one in transitions if one.owner})
    for owner in owners + [None]:
        lines += [f"state {owner} {{"] if owner else []
        for one in (one for one in transitions if one.owner == owner):
            label = f"{one.text} [{one.guard}]" if one.guard else one.text
            lines.append(f"{one.source} --> {one.target} : {label.strip()}{optional(one)}".removesuffix(" : "))
            one.line = len(lines)
        lines += ["}"] if owner else []
