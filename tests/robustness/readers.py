"""A sample file for each reader, and a command that reads it."""

from pathlib import Path

from support import ROOT

SAMPLES = Path(__file__).parent / "samples"
NAME = "Café"  # in each sample, and in its result
READERS = {
    "model.xmi": "convert {} -m catalogue.emf --format json",
    "model.hutn": "convert {} -m catalogue.emf",
    "model.json": "convert {} -m catalogue.emf",
    "types.emf": "convert {}",
    "activity.uml": "tests {} --format jsonl",
    "activity.mdj": "tests {} --format jsonl",
    "sequence.puml": "convert {}",
    "activity.puml": "convert {}",
    "state.puml": "convert {}",
    "sequence.mmd": "convert {}",
    "flowchart.mmd": "convert {}",
    "page.md": "convert {}",
    "sequence.drawio": "convert {}",
    "features.uvl": "products {}",
    "features.xml": "products {}",
    "product.config": "tests line.puml --product {} --format jsonl",
    "machine.dot": "tests {} --format jsonl",
    "machine.kiss2": "convert {}",
    "machine.csv": "tests {} --format jsonl",
    "suite.jsonl": "score machine.dot {}",
    "suite.csv": "score machine.dot {}",
    "parameters.pict": "combine {} --format tsv",
    "parameters.acts": "combine {} --format tsv",
    "tests.csv": "combine parameters.pict --tests {} --format tsv",
    "shop.levels": "refine tests {} --format jsonl",
    "graph.dot": "paths {}",
    "edges.csv": "paths {}",
    "graphwalker.json": "paths {}",
    "graph.graphml": "paths {}",
    "plan.txt": "paths graphwalker.json --previous {}",
    "plan.hutn": "plan expand {} --format jsonl",
    **{
        f"results.{kind}": "plan results plan.hutn {} --engine manual --results kept" for kind in ("xml", "csv", "json")
    },
    "script.lua": "run {}",
    "style.xsl": "xslt {} features.xml",
    "view.puml": "conform {} --sources .",
    "baseline.txt": "conform view.puml --sources . --baseline {}",
    "compose.yaml": "conform deployment.hutn --root .",
    "CODEOWNERS": "conform teams.hutn --root .",
}
COMPANIONS = {
    "catalogue.emf": (ROOT / "examples/catalogue/catalogue.emf").read_text(),
    "line.puml": "@startuml\nopt <<optional>> Café\nA -> B : Café\nend\nopt <<optional>> Tea\nA -> B : t\nend\n@enduml",
    "deployment.hutn": "Deployment { complete: true }",
    "teams.hutn": 'WorkAssignment { Team "a" { handle: "@bob" } Module "w" { path: "Café" assignedTo: Team "a" } }',
    "Café/a.c": "",
}
XML_READERS = {
    name: command.format(name) for name, command in READERS.items() if (SAMPLES / name).read_text().startswith("<?xml")
}
