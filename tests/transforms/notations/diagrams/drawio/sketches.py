"""Writes draw.io files, and shows what Weft reads in them."""

import base64
import json
import urllib.parse
import zlib
from xml.sax.saxutils import quoteattr

from support.text_diagrams import diagrams_of, outline

LIFELINE = "shape=umlLifeline;perimeter=lifelinePerimeter;"
START, END = "ellipse;shape=startState;fillColor=#000000;", "ellipse;shape=endState;fillColor=#000000;"
DASHED = "endArrow=none;dashed=1;"
TEXT = "text;align=center;verticalAlign=middle;"


class Page:
    """Each cell stands on a line of its own. A shape's id is its label, unless it is given one."""

    def __init__(self):
        self.cells = ['<mxCell id="0"/>', '<mxCell id="1" parent="0"/>']

    def add(self, geometry, **attributes):
        attributes = {"id": f"c{len(self.cells)}", "parent": "1", **attributes}
        written = " ".join(f"{name}={quoteattr(str(value))}" for name, value in attributes.items())
        self.cells.append(f"<mxCell {written}>{geometry}</mxCell>")
        return attributes["id"]

    def shape(self, label, x, y, width=100, height=40, style="", **attributes):
        geometry = f'<mxGeometry x="{x}" y="{y}" width="{width}" height="{height}" as="geometry"/>'
        return self.add(
            geometry, **{**({"id": label} if label else {}), **attributes}, value=label, style=style, vertex=1
        )

    def text(self, label, x, y, style=TEXT):
        """Centred on a point."""
        return self.shape(label, x - 40, y - 10, 80, 20, style, id=f"c{len(self.cells)}")

    def lifelines(self, names, x=100, y=0, height=600):
        """200 apart, the first at x."""
        for index, name in enumerate(names):
            self.shape(name, x - 50 + 200 * index, y, 100, height, LIFELINE, id=name if y == 0 else f"{name}{y}")

    def line(self, source, target, label="", style="", via=(), **attributes):
        """Each end is the id of a cell, or a point."""
        inner = ""
        for side, end in [("source", source), ("target", target)]:
            if isinstance(end, str):
                attributes[side] = end
            else:
                inner += f'<mxPoint x="{end[0]}" y="{end[1]}" as="{side}Point"/>'
        inner += '<Array as="points">' + "".join(f'<mxPoint x="{x}" y="{y}"/>' for x, y in via) + "</Array>"
        geometry = f'<mxGeometry relative="1" as="geometry">{inner}</mxGeometry>'
        return self.add(geometry, value=label, style=style, edge=1, **attributes)

    def message(self, label, y, start=100, end=300, style=""):
        return self.line((start, y), (end, y), label, style)

    def chain(self, *ids):
        for source, target in zip(ids, ids[1:]):
            self.line(source, target)

    def xml(self):
        return "<mxGraphModel><root>\n" + "\n".join(self.cells) + "\n</root></mxGraphModel>"


def compressed(text):
    packer = zlib.compressobj(wbits=-15)
    return base64.b64encode(packer.compress(urllib.parse.quote(text).encode()) + packer.flush()).decode()


def file_of(*contents, names=()):
    names = names or [f"Page-{number + 1}" for number in range(len(contents))]
    pages = [f'<diagram name="{name}">{content}</diagram>' for name, content in zip(names, contents)]
    return "<mxfile>" + "\n".join(pages) + "</mxfile>"


def omissions(weft, path):
    """Each as its line, its text and the name of its diagram."""
    script = """
        for _, omission in ipairs(weft.load(%s).omissions) do
          print(require("weft.json").encode({ omission.where.line, omission.text, omission.diagram and omission.diagram.name }))
        end
    """
    printed = weft.script(script % json.dumps(str(path)), "--allow-read", path).stdout
    return [tuple(json.loads(line)) for line in printed.splitlines()]


def skipped(weft, page):
    """What is warned of as skipped. The run must succeed, and be called complete only if there is nothing."""
    result = weft("tests", weft.write("d.drawio", file_of(page.xml())))
    found = [line.split("warning: skipped ")[1] for line in result.stderr.splitlines() if "warning: skipped " in line]
    assert ("complete:" in result.stderr) == (not found)
    return found


def read_all(weft, page, name="d.drawio", omitted=()):
    path = weft.write(name, file_of(page.xml()))
    assert [text for _, text, _ in omissions(weft, path)] == list(omitted)
    return diagrams_of(weft, path)


def read(weft, page, **options):
    (diagram,) = read_all(weft, page, **options)
    return diagram


def messages(weft, page, **options):
    return outline(read(weft, page, **options))


def name_of(node):
    return node.get("name") or f"({node.get('kind', 'final' if node['class'] == 'FinalState' else 'initial')})"


def flows(activity):
    """Each edge as 'A [guard] B', passing through merges."""

    def beyond(node):
        return beyond(node["outgoing"][0]["target"]) if node.get("kind") == "merge" else node

    assert activity["class"] == "Activity"
    edges = [edge for edge in activity["edges"] if edge["source"].get("kind") != "merge"]
    return {f"{name_of(e['source'])} [{e.get('guard', '')}] {name_of(beyond(e['target']))}" for e in edges}


def transitions(machine):
    """Each as 'A trigger[guard]/effect B'."""
    assert machine["class"] == "StateMachine"
    return {
        "{} {}[{}]/{} {}".format(
            name_of(t["source"]),
            ",".join(t.get("triggers", [])),
            t.get("guard", ""),
            t.get("effect", ""),
            name_of(t["target"]),
        )
        for t in machine["transitions"]
    }
