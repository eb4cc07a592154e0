"""Seeds and dictionaries. Seeds are the examples, the files in ../shared, and those that the readers' tests write."""

import fnmatch
import hashlib
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

from support import ROOT, SHARED

LARGEST = 32768
FOLDERS = ["examples", "viewpoints", "templates", "metamodels", "runtime", "tests/robustness/samples"]
WRITING_TESTS = """
    runtime/lua/generation/test_generation runtime/model/test_xmi transforms/combinatorial/refinement/test_levels
    transforms/combinatorial/test_files transforms/combinatorial/test_pict transforms/conformance/test_allocation
    transforms/conformance/test_archives transforms/conformance/test_deps transforms/diagrams/test_product_lines
    transforms/notations/diagrams/drawio/test_files transforms/notations/diagrams/drawio/test_graphs
    transforms/notations/diagrams/drawio/test_sequences transforms/notations/diagrams/mermaid/test_mermaid
    transforms/notations/diagrams/plantuml/test_plantuml transforms/notations/diagrams/plantuml/test_preprocessor
    transforms/notations/diagrams/common/test_state_machines transforms/notations/diagrams/uml/test_dialects
    transforms/notations/diagrams/uml/test_sequences transforms/notations/diagrams/uml/test_smarty
    transforms/notations/diagrams/uml/test_writer transforms/notations/generic/test_emfatic
    transforms/notations/generic/test_hutn transforms/notations/generic/test_json
    transforms/notations/machines/test_notations transforms/paths/test_command transforms/plans/test_check
    transforms/plans/test_language
""".split()


def written_by_tests(work):
    """Runs those tests once, each module in a folder named like `paths-test_command`, and keeps their files."""
    written = work / "written"
    written.mkdir(parents=True, exist_ok=True)
    for module in WRITING_TESTS:
        folder = written / module.replace("/", "-")
        if not folder.exists():
            print(f"collecting seeds from tests/{module}.py", flush=True)
            arguments = [f"tests/{module}.py", "--basetemp", folder]
            subprocess.run([sys.executable, "-m", "pytest", *arguments], cwd=ROOT, capture_output=True)
    return written


def converted(work):
    """Weft's own kinds of model, as XMI."""
    folder = work / "converted"
    for path in [*(ROOT / "tests/robustness/samples").iterdir(), *(ROOT / "examples").glob("[cprs]*/*.*")]:
        if path.suffix in (".puml", ".uvl", ".pict", ".dot", ".json", ".graphml", ".hutn", ".acts"):
            output = folder / f"{path.name}.xmi"
            subprocess.run([ROOT / "build/weft", "convert", path, "-o", output], capture_output=True)
    return folder


def candidates(work):
    tops = [*(ROOT / name for name in FOLDERS), SHARED / "corpus", SHARED / "cases", written_by_tests(work)]
    paths = [
        Path(folder, name) for top in [*tops, converted(work)] for folder, _, names in os.walk(top) for name in names
    ]
    return [path for path in paths if path.is_file() and path.stat().st_size <= LARGEST]


def parts_of(path):
    """A workbook as its target takes it."""
    if not zipfile.is_zipfile(path):
        return b""
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.startswith("xl/") and "theme" not in name]
        return b"".join(b"\f" + name.encode() + b"\n" + archive.read(name) for name in names)


def plant(target, paths, corpus):
    corpus.mkdir(parents=True, exist_ok=True)
    for path in paths:
        if any(fnmatch.fnmatchcase(str(path), pattern) for pattern in target["seeds"].split()):
            content = parts_of(path) if target["file"].endswith(".parts") else path.read_bytes()
            (corpus / hashlib.sha1(content).hexdigest()).write_bytes(content)


def dictionary(target):
    """The short strings of the parser's source, and the words in them, in libFuzzer's syntax."""
    tops = [ROOT / name for name in target["source"].split()]
    text = "".join(path.read_text() for top in tops for path in [top, *top.rglob("*")] if path.is_file())
    strings = set(re.findall(r'"([ !#-\[\]-~]{0,24})"', text))
    words = {word for string in strings for word in re.findall(r"\w\w+", string)}
    return "".join(f'"{entry}"\n' for entry in sorted(strings | words) if entry)
