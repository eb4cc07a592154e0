"""How the time per step written grows with the size of a diagram."""

import itertools
import json
from pathlib import Path

from harness import WEFT, measure, ratio, start


def draw(path, points, in_a_row):
    """50 messages for each branch and variation point. The branches follow each other, or are those of one alt."""
    lines, numbers = ["@startuml", "title Large"], itertools.count()

    def send(count, heading=None):
        lines.extend([heading] if heading else [])
        lines.extend(f"P{n % 7} -> P{(n + 1) % 7} : call{n}()" for n in itertools.islice(numbers, count))

    for point in range(points):
        if in_a_row:
            send(42)
            send(2, f"alt low{point}")
            send(2, f"else high{point}")
            lines.append("end")
        else:
            send(46, f"{'else' if point else 'alt'} case{point}")
        send(2, f"alt <<alternative_OR>> A{point}")
        send(2, f"else <<alternative_OR>> B{point}")
        lines.append("end")
    path.write_text("\n".join(lines + ["end"] * (not in_a_row) + ["@enduml\n"]))
    return ",".join(f"A{point},B{point}" for point in range(points))


def time_per_step(folder, points, in_a_row, resolved):
    diagram, output = Path(folder, "large.puml"), Path(folder, "suite.jsonl")
    product = draw(diagram, points, in_a_row)
    command = [WEFT, "tests", diagram, "-o", output] + ["--product", product] * resolved
    label = f"{50 * points:,} messages, {'alts in a row' if in_a_row else 'one wide alt'}" + ", --product" * resolved
    cost = measure(label, command, runs=5)
    steps = sum(len(json.loads(line)["inputs"]) for line in output.open())
    print(f"    {steps:,} steps, {1e6 * cost.cpu_seconds / steps:.1f} µs of CPU a step")
    return cost.cpu_seconds / steps


def related_guards(folder):
    """5,000 messages in 100 or 200 fragments whose guards bear on each other."""
    shapes = {
        "x > 1 to x > 100": [f"opt x > {n}" for n in range(1, 101)],
        "100 guards, then their opposites": [f"opt {word}g{n}" for word in ("", "not ") for n in range(100)],
        "100 guarded loops": [f"loop more{n}" for n in range(100)],
    }
    diagram = Path(folder, "related.puml")
    for label, headings in shapes.items():
        calls = (f"P{n % 7} -> P{(n + 1) % 7} : call{n}()" for n in itertools.count())
        lines = ["@startuml"]
        for heading in headings:
            lines += [*itertools.islice(calls, 5000 // len(headings) - 4), heading, *itertools.islice(calls, 4), "end"]
        diagram.write_text("\n".join(lines + ["@enduml\n"]))
        measure(label, [WEFT, "tests", diagram, "-o", Path(folder, "suite.jsonl")], runs=3)


def main():
    with start("Diagrams: time per step written") as folder:
        for in_a_row, resolved in itertools.product((True, False), (False, True)):
            small, large = (time_per_step(folder, points, in_a_row, resolved) for points in (10, 100))
            ratio("ten times the size: growth of time per step", large / small, at_most=1.2)
        related_guards(folder)


if __name__ == "__main__":
    main()
