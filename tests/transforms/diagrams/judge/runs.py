"""All legal runs of a product, as a graph. A situation is a node of the flow with what the run knows there."""

import collections
import functools
import math

from transforms.diagrams.judge.conditions import ANYONE
from transforms.diagrams.judge.flows import EXIT, Flow, drawn_goals

Edge = collections.namedtuple("Edge", "source way changes target")


class TooLarge(Exception):
    pass


def explore(start, successors, limit=math.inf):
    """The edges that leave each vertex that can be reached."""
    edges, waiting = {}, [start]
    while waiting:
        vertex = waiting.pop()
        if vertex not in edges:
            edges[vertex] = [Edge(vertex, *found) for found in successors(vertex)]
            waiting += [edge.target for edge in edges[vertex]]
            if len(edges) > limit:
                raise TooLarge
    return edges


def fewest_changes(origins, edges, backwards=False):
    neighbours = collections.defaultdict(list)
    for edge in edges:
        near, far = (edge.target, edge.source) if backwards else (edge.source, edge.target)
        neighbours[near].append((far, edge.changes))
    found, waiting = {}, collections.deque((origin, 0) for origin in origins)
    while waiting:
        vertex, changes = waiting.popleft()
        if vertex not in found:
            found[vertex] = changes
            for far, more in neighbours[vertex]:
                (waiting.append if more else waiting.appendleft)((far, changes + more))
    return found


def flat(graph):
    return [edge for edges in graph.values() for edge in edges]


def ways_from(node):
    return [(way, 0, way.target) for way in node.ways + [node.otherwise] if way]


def connected_goals(flow):
    return {goal for edge in flat(explore(flow.start, ways_from)) for goal in edge.way.goals}


class Runs:
    """`needs` maps each feasible goal to the fewest changes of conditions in a test that takes it.

    A change is a reading against what is known, or leaving a guarded loop after a round. `by_value` is the other fair
    way to count: leaving costs nothing of its own, and a number that changes is then unknown.
    """

    def __init__(self, diagram, product=frozenset(), limit=math.inf, by_value=False):
        self.by_value = by_value
        self.diagram, self.product, self.flow = diagram, product, Flow(diagram, product)
        self.logic, self.drawn = self.flow.logic, drawn_goals(diagram, product)
        # Transitions to which only other products lead.
        self.cut_off = set()
        if diagram.kind == "state":
            self.cut_off = self.drawn & connected_goals(Flow(diagram, None)) - connected_goals(self.flow)
        self.facts = functools.cache(self.logic.facts)
        self.ahead = self.readings_ahead(limit)
        self.start = (self.flow.start, frozenset())
        self.graph = explore(self.start, self.successors, limit)
        edges = flat(self.graph)
        ends = [situation for situation in self.graph if situation[0] is self.flow.end]
        from_start = fewest_changes([self.start], edges)
        self.to_end = fewest_changes(ends, edges, backwards=True)
        # A loop with no step in it can hold a run for ever, and then too nothing further happens.
        self.lively = fewest_changes(ends + [edge.source for edge in edges if edge.way.step], edges, backwards=True)
        best = {}
        for edge in edges:
            changes = from_start[edge.source] + edge.changes + self.to_end.get(edge.target, 0)
            cost = (edge.target not in self.to_end, changes)
            best.update({goal: min(best.get(goal, cost), cost) for goal in edge.way.goals})
        self.needs = {goal: changes for goal, (_, changes) in best.items()}
        self.feasible = self.drawn & set(self.needs)
        self.bounds = {goal for goal in self.needs if goal[0] == "round" and goal[2] == goal[1].rounds[1]}

    def readings_ahead(self, limit):
        """For each node, who may yet read what. To forget all else keeps the graph small."""
        graph = explore(self.flow.start, ways_from, limit)
        edges, sources = flat(graph), collections.defaultdict(set)
        for edge in (edge for edge in edges if edge.way.guard):
            for fact in self.facts(edge.way.holds or edge.way.guard):
                sources[fact.names, edge.way.reader].add(edge.source)
        ahead = {node: {} for node in graph}
        for (names, reader), nodes in sources.items():
            for node in fewest_changes(nodes, edges, backwards=True):
                ahead[node].setdefault(names, set()).add(reader)
        return ahead

    def successors(self, situation):
        node, known = situation
        found = [outcome for way in node.ways for outcome in self.take(way, known)]
        return found or (self.take(node.otherwise, known) if node.otherwise else [])

    def take(self, way, known):
        outcomes, least = [(known, 0)], 0 if self.by_value else way.changes
        if way.guard:
            outcomes = self.logic.read(known, self.facts(way.holds or way.guard), way.reader, self.by_value)
        hearers = {ANYONE, *getattr(way.step, "receivers", "")} if way.step else set()
        ahead = self.ahead[way.target]

        def kept(known):
            return frozenset((f, (heard | hearers) & ahead[f.names]) for f, heard in known if f.names in ahead)

        return [(way, max(changes, least), (way.target, kept(known))) for known, changes in outcomes]

    def follow(self, steps):
        """The goals of every legal run that reads as these steps, and the fewest changes in one; else None.

        A place is the number of steps done, the situation, and what was passed since the last step: the worlds that
        its guards leave, its marks, and whether a branch was among it.
        """
        logic, nothing = self.logic, (self.logic.possible, frozenset(), False)
        said = [logic.worlds(("and", *step.guards)) & logic.possible for step in steps] + [logic.possible]

        def tells(done, worlds, marks):
            shown = steps[done].marks
            return not worlds & ~said[done] and shown <= marks and (EXIT in shown) == (EXIT in marks)

        def successors(place):
            done, situation, (worlds, marks, branched) = place
            for _, way, changes, target in self.graph[situation]:
                if way.guard and said[done] & ~logic.worlds(way.guard):
                    continue
                holds = way.holds or way.guard
                passed = (worlds & logic.worlds(holds) if holds else worlds, marks | {way.mark} - {None})
                if not way.step:
                    is_branch = bool(holds) or any(goal[0] == "branch" for goal in way.goals)
                    yield way, changes, (done, target, (*passed, branched or is_branch))
                elif done < len(steps) and steps[done].names(way.step) and tells(done, *passed):
                    yield way, changes, (done + 1, target, nothing)

        def is_last(place):
            done, situation, (worlds, marks, branched) = place
            has_ended = situation[0] is self.flow.end
            if steps and steps[-1].closes:
                is_over = has_ended or situation not in self.lively
                return is_over and done == len(steps) - 1 and branched and tells(done, worlds, marks)
            return done == len(steps) and not branched and (has_ended or situation not in self.to_end)

        start = (0, self.start, nothing)
        graph = explore(start, successors)
        rest = fewest_changes(filter(is_last, graph), flat(graph), backwards=True)
        if start not in rest:
            return None
        return {goal for edge in flat(graph) if edge.target in rest for goal in edge.way.goals}, rest[start]
