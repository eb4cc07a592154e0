"""Real files, with EMF as the oracle."""

import itertools
import json
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ElementTree

import pytest
from support import ROOT, shared_table

ROWS = [row for row in shared_table("corpus/ecore/EXPECTED.tsv") if not row["file"].endswith((".hutn", ".emf"))]
EXAMPLES = ROOT / "examples/transformations"


def options_for(row, folder, map_option):
    options = []
    for metamodel in row["metamodels"].split(",") if row["metamodels"] != "-" else []:
        options += ["-m", folder / metamodel]
    for mapping in row["options"].split()[1::2]:
        uri, file = mapping.split("=")
        options += [map_option, f"{uri}={folder / file}"]
    return options


@pytest.mark.parametrize("row", ROWS, ids=[row["file"] for row in ROWS])
def test_a_file_has_its_count_and_survives_a_save_elsewhere(weft, shared, emf, row):
    corpus = shared / "corpus/ecore"
    original, options = corpus / row["file"], options_for(row, corpus, "--map")
    facts = json.loads(weft("info", original, *options, "--format", "json").stdout)
    assert (facts["objects"], facts["roots"]) == (int(row["objects"]), int(row["roots"]))
    saved = weft.folder / f"saved{original.suffix}"
    weft("convert", "--reformat", original, *options, "-o", saved, "--format", "xmi")
    emf.assert_equal(original, saved, *options_for(row, corpus, "-u"))


@pytest.mark.parametrize("shape", [[], ["--ids"], ["--flat"]], ids=str)
def test_the_copy_rules_copy_exactly(weft, shared, emf, shape):
    generator, metamodel = shared / "tools/gen-model.py", shared / "cases/transform/classes.ecore"
    model = weft.write("model.xmi", subprocess.check_output([sys.executable, generator, "12000", *shape]))
    weft("run", shared / "cases/transform/copy.lua", model, "-m", metamodel, "-o", "copy.xmi")
    emf.assert_equal(model, weft.folder / "copy.xmi", "-m", metamodel)


def in_order_of(weft, expected, produced, key):
    """Saves `produced` with its roots in the order of those of `expected`."""
    script = f"""
        local expected, produced, place = weft.inputs[1], weft.inputs[2], {{}}
        for index, root in ipairs(expected:roots()) do place[root.{key}] = index end
        produced:set_roots(produced:roots():sortBy(function(root) return place[root.{key}] end))
        return produced
    """
    weft.script(script, expected, produced, "-o", "ordered.xmi")
    return weft.folder / "ordered.xmi"


@pytest.mark.parametrize(
    "case, source, published, metamodel, key",
    [
        ("families2persons", "input.xmi", "expected.xmi", "Persons.ecore", "fullName"),
        ("class2relational", "input.xmi", "expected.xmi", "Relational.ecore", "name"),
        ("tree2graph", "input.model", "expected.model", "Graph.ecore", "name"),
    ],
)
def test_an_example_gives_the_published_output(weft, shared, emf, case, source, published, metamodel, key):
    folder = shared / "corpus/ecore" / case
    weft("run", EXAMPLES / f"{case}.lua", folder / source, "-o", "out.xmi")
    emf.assert_equal(
        folder / published, in_order_of(weft, folder / published, "out.xmi", key), "-m", folder / metamodel
    )


def test_oo2db_gives_the_published_schema_and_trace(weft, shared, emf):
    folder = shared / "corpus/ecore/oo2db"
    sources = ["--in", f"OO={folder}/OOInstance.model", "--in", f"TM={folder}/OO2DB.model"]
    weft("run", EXAMPLES / "oo2db.lua", *sources, "--out", "DB=db.xmi", "--out", "Trace=trace.xmi")
    metamodels = [word for name in ("OO", "DB", "SimpleTrace") for word in ("-m", folder / f"{name}.ecore")]
    emf.assert_equal(folder / "DBInstance.model", weft.folder / "db.xmi", *metamodels)
    emf.assert_equal(folder / "Trace.model", weft.folder / "trace.xmi", *metamodels)


def function_of(path):
    """The outputs of a decision tree for every input, by port name."""
    root = ElementTree.parse(path).getroot()
    ports = root.findall("{*}ports")
    names = {f"//@ports.{index}": port.get("name") for index, port in enumerate(ports)}
    inputs = sorted(port.get("name") for port in ports if any(v.endswith("InputPort") for v in port.attrib.values()))
    table = {}
    for values in itertools.product([False, True], repeat=len(inputs)):
        node = root.find("{*}tree")
        while node.get("port"):
            node = node.find("{*}treeForOne" if values[inputs.index(names[node.get("port")])] else "{*}treeForZero")
        table[values] = {names[each.get("port")]: each.get("value") == "true" for each in node}
    return table


def test_tt2bdd_gives_the_published_function(weft, shared, emf):
    folder = shared / "corpus/ecore/tt2bdd"
    weft("run", EXAMPLES / "tt2bdd.lua", folder / "Test.ttmodel", "-o", "out.xmi")
    published = function_of(folder / "Test.bddmodel")
    assert len(published) == 16 and function_of(weft.folder / "out.xmi") == published
    assert emf("-m", folder / "BDD.ecore", "validate", weft.folder / "out.xmi") == (0, "valid\n")


def test_the_built_in_ecore_has_the_features_of_emfs(weft, shared):
    shutil.copy(shared / "corpus/ecore/emf/Ecore.ecore", weft.folder)
    script = """
        for _, package in ipairs({ weft.inputs[1]:root(), weft.metamodel("ecore") }) do
          print(package.eClassifiers:selectByKind("EClass"):collect("eStructuralFeatures"):collect(function(f)
            return ("%s.%s:%s:%s:%s"):format(f.eContainingClass.name, f.name, f.eType.name, f.many, f.transient)
          end):sortBy():join(" "))
        end
    """
    published, built_in = weft.script(script, "Ecore.ecore").stdout.splitlines()
    assert built_in.split() == published.split() and len(built_in.split()) > 70


def test_derived_features_of_uml(weft, shared):
    folder = shared / "corpus/ecore/uml"
    options = ["-m", folder / "UML.ecore", "-m", folder / "Types.ecore"]
    options += ["--map", f"http://www.eclipse.org/uml2/4.0.0/UML={folder}/UML.ecore"]
    script = """
        local model = weft.inputs[1]
        local class = model:all("Class"):indexBy("name").USAddress
        print(class.qualifiedName, class.superClass[1].name, class.package == model:root(), #class:getAllAttributes())
        local property = model:all("Class"):indexBy("name").PurchaseOrder.ownedAttribute:indexBy("name").items
        print(property.class.name, property.lower, property.upper, property.isComposite, property.opposite.name)
        print(select(2, weft.try(function() return class.inheritedMember end)))
    """
    assert weft.script(script, folder / "ExtendedPO2.uml", *options).stdout.splitlines() == [
        "epo2::USAddress\tAddress\ttrue\t6",
        "PurchaseOrder\t0\t-1\ttrue\torder",
        "script.lua:6:1: error: Class.inheritedMember is derived, and nothing defines it; see weft.define",
    ]
