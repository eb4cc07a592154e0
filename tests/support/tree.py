"""The explorer's tree without a browser, and a small model for it."""

import difflib
from functools import cached_property

SHOP = """
    @namespace(uri="urn:shop", prefix="shop") package shop;
    class Shop { attr String name; val Shelf[*] shelves; val Maker[*] makers; }
    class Shelf { attr String name; val Item[*] items; }
    class Item { attr String[1] name; attr int stock; attr Size size; attr boolean sold; attr String[*] tags;
                 ref Maker#items maker; }
    class Maker { attr String name; ref Item[*]#maker items; }
    enum Size { small; large; }
"""
CORNER = """<?xml version="1.0" encoding="UTF-8"?>
<shop:Shop xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI" xmlns:shop="urn:shop" xmi:id="s" name="Corner">
  <!-- counted in May -->
  <shelves xmi:id="t" name="Top">
    <items xmi:id="tea" name="Tea" maker="a"/>
    <items xmi:id="jam" name="Jam"/>
  </shelves>
  <shelves xmi:id="l" name="Low"/>
  <makers xmi:id="a" name="Acme" items="tea"/>
  <makers xmi:id="b" name="Brio"/>
</shop:Shop>
"""


class Editor:
    """The page's side of the calls."""

    def __init__(self, server):
        self.server, self.opened = server, server.post("open", view="model")["result"]

    @cached_property
    def outline(self):
        return self.call("outline")

    def call(self, call, /, **parameters):
        return self.server.call(call, self.opened, **parameters)

    def id(self, label):
        return next(row[0] for row in self.outline["rows"] if row[3] == label)

    def attempt(self, kind, **edit):
        """Makes an edit, or returns why it is refused."""
        answer = self.call("edit", edit={"kind": kind, **edit})
        if "outline" in answer:
            self.opened["document"]["edits"].append({"kind": kind, **edit})
            self.outline = answer["outline"]
        return answer.get("refused")

    def edit(self, kind, **edit):
        """The id of what it made or moved."""
        refusal = self.attempt(kind, **edit)
        assert not refusal, refusal
        return self.outline.get("result")

    def undo_all(self):
        self.opened["document"]["edits"].clear()
        self.outline = self.call("outline")

    def set(self, label, feature, value):
        self.edit("set", object=self.id(label), feature=feature, value=value)

    def candidates(self, object, feature, search=""):
        return self.call("candidates", object=object, feature=feature, search=search)["listed"]

    def link(self, label, feature, search):
        target = self.candidates(self.id(label), feature, search)[0]
        self.edit("link", object=self.id(label), feature=feature, target=target["id"])

    def save(self, **request):
        outcome = self.call("save", **request)
        self.opened.update({key: outcome[key] for key in ("file", "versions") if key in outcome})
        return outcome


def changed_lines(before, after):
    """Those that went, and those that came."""
    lines = list(difflib.unified_diff(before.splitlines(True), after.splitlines(True), n=0))[2:]
    return [[line[1:].strip() for line in lines if line[0] == sign] for sign in "-+"]
