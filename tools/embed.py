"""Writes the table of runtime/script/builtins.h, its contents, and a depfile.

embed.py ROOT LUA TABLE BLOB DEPFILE [PAGE...], where the last are the explorer's bundled files.
"""

import hashlib
import io
import json
import os
import subprocess
import sys
from pathlib import Path

FOLDERS = ["metamodels", "transforms", "templates", "viewpoints", "runtime/lua"]
# Their C and JavaScript are compiled by other steps.
FRONT_ENDS = ["runtime/cli", "runtime/explorer"]
REGISTRY = "runtime/base/diagnostics.tsv"
PAGE = "runtime/explorer/page"

# The digest makes the table differ whenever the blob does, which compiler caches do not look at.
# The label is global because link-time optimisation may put the table in another unit.
TABLE = r"""#include "script/builtins.h"
__asm__(".pushsection .rodata\n.ident \"%s\"\n.globl weft_blob\n.hidden weft_blob\n"
        "weft_blob: .incbin " %s "\n.popsection");
extern const char weft_blob[] __attribute__((visibility("hidden")));
const WeftBuiltin weft_builtins[] = {
%s};
const size_t weft_builtin_count = sizeof weft_builtins / sizeof *weft_builtins;
"""


def find(root: Path) -> tuple[list[Path], list[Path]]:
    files, folders = [], []
    for top in FOLDERS + FRONT_ENDS:
        for folder, inner, names in os.walk(root / top):
            inner[:] = [name for name in inner if name not in ("example", "page")]
            folders.append(Path(folder))
            names = [name for name in names if name.endswith(".lua") or top in FOLDERS]
            files += [Path(folder, name) for name in names if not name.startswith(".") and not name.endswith("~")]
    return files, folders


def precompile(root: Path, lua: Path, names: list[str]) -> dict[str, bytes]:
    dumps = io.BytesIO(subprocess.check_output([lua, root / "tools/precompile.lua", root, *names]))
    return {name: dumps.read(int.from_bytes(dumps.read(4), "little")) for name in names}


def main(root: Path, lua: Path, table: Path, blob_file: Path, depfile: Path, *page: Path) -> None:
    files, folders = find(root)
    paths = {str(path.relative_to(root)): path for path in files} | {f"{PAGE}/{p.name}": p for p in page}
    paths[REGISTRY] = root / REGISTRY
    names = sorted(paths, key=os.fsencode)
    bytecode = precompile(root, lua, [name for name in names if name.endswith(".lua")])
    blob, rows = bytearray(), ""
    for name in names:
        rows += "{" + json.dumps(name)
        for content in (paths[name].read_bytes(), bytecode.get(name, b"")):
            rows += f", weft_blob + {len(blob)}, {len(content)}"
            blob += content
        rows += "},\n"
    blob_file.write_bytes(blob)
    table.write_text(TABLE % (hashlib.sha256(blob).hexdigest(), json.dumps(json.dumps(str(blob_file))), rows))
    # A folder's own time tells of a new file.
    sources = [*files, *folders, root / REGISTRY, root / "tools/precompile.lua"]
    depfile.write_text(f"{table}: " + " ".join(str(path).replace(" ", "\\ ") for path in sources) + "\n")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
