"""Pictures, as Graphviz draws them."""

import subprocess
from xml.etree import ElementTree

import pytest
from support.catalogue import copy_catalogue, edited

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(autouse=True)
def catalogue(weft):
    copy_catalogue(weft)


def drawing(weft, source):
    """The texts of each box, and of each arrow."""
    weft("convert", source, "-o", "picture.svg")
    groups = ElementTree.fromstring(weft.read("picture.svg")).iter(SVG + "g")
    texts = [(group.get("class"), [text.text.strip() for text in group.iter(SVG + "text")]) for group in groups]
    return [sorted(each for kind, each in texts if kind == wanted) for wanted in ("node", "edge")]


def test_a_metamodel_is_a_class_diagram(weft):
    boxes, arrows = drawing(weft, "catalogue.emf")
    assert boxes == [
        ["Author"],
        ["Book", "isbn: EString", "pages: EInt", "genre: Genre", "lendable: EBoolean"],
        ["Catalogue"],
        ["Named", "name: EString [1]"],
        ["«enumeration»", "Genre", "fiction", "science", "history"],
    ]
    assert arrows == [[], [], [], ["authors [*]"], ["books [*]"], ["books [*]", "(authors [1..*])"]]


def test_a_model_is_an_object_diagram_with_one_arrow_for_two_opposites(weft):
    boxes, arrows = drawing(weft, "town.hutn")
    assert (
        len(boxes) == 5
        and ["Book", "Frankenstein", 'isbn = "9780141439471"', "pages = 352", "lendable = true"] in boxes
    )
    assert arrows == [["authors"]] * 2 + [["books"]] * 2 + [["books", "(authors)"]] * 2


def test_a_name_stays_text(weft):
    name = '<b>&amp;"\\N\\G{|}'
    edited(weft, "town.hutn", "town.hutn", ("Frankenstein", name.replace("\\", "\\\\").replace('"', '\\"')))
    assert name in [box[1] for box in drawing(weft, "town.hutn")[0]]


def shelf(weft, books):
    authors = ", ".join(f'Author "a{number}";' for number in range(books))
    return weft.write("large.hutn", f'catalogue {{ Catalogue "c" {{ authors: {authors} }} }}')


@pytest.mark.unsanitized
def test_a_large_model_is_drawn_whole_or_refused(weft):
    assert [len(each) for each in drawing(weft, shelf(weft, 300))] == [301, 300]
    assert "write it as .dot" in weft("convert", shelf(weft, 2600), "-o", "x.svg", status=2).stderr
    assert weft("convert", "large.hutn", "--format", "dot").stdout.count(" -> ") == 2600


def test_a_large_metamodel_lists_its_references_in_the_boxes(weft):
    weft.write("large.emf", "package p; " + "".join(f"class C{n} {{ ref C0 first; }}" for n in range(101)))
    boxes, arrows = drawing(weft, "large.emf")
    assert ["C100", "first: C0"] in boxes and arrows == []


DIAGRAMS = """
    @startuml Order
    User -> Shop : buy a&b
    opt in stock
      Shop --> User : parcel
    end
    @enduml
    @startuml Pack
    start
    :wrap it;
    stop
    @enduml
    @startuml Door
    [*] --> Shut
    Shut --> Open : push
    @enduml
"""


def test_all_diagrams_of_a_file_are_in_one_picture(weft):
    weft.write("all.puml", DIAGRAMS)
    weft("convert", "all.puml", "-o", "all.svg")
    texts = ElementTree.fromstring(weft.read("all.svg")).iter(SVG + "text")
    expected = "Order|User|Shop|buy a&b|opt|[in stock]|parcel|Pack|wrap it|Door|Shut|Open|push"
    assert {"".join(text.itertext()).strip() for text in texts} - {""} == set(expected.split("|"))


def test_each_diagram_is_a_graph_in_dot(weft):
    weft.write("all.puml", DIAGRAMS)
    dot = weft("convert", "all.puml", "--format", "dot").stdout
    graphs = subprocess.run(["dot", "-Tplain"], input=dot, capture_output=True, text=True, check=True).stdout
    sequence, activity, states = graphs.split("\nstop\n")[:-1]
    assert "buy a&b" in sequence and "[in stock]" in sequence and "wrap it" in activity and "push" in states
