"""Builds the explorer's page in a folder: bundle.py install FOLDER NPM, and then bundle.py bundle FOLDER"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

SOURCES = Path(__file__).resolve().parent


def install(folder: Path, npm: str) -> None:
    for name in ("package.json", "package-lock.json"):
        shutil.copy(SOURCES / name, folder)
    quietly = ["--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"]
    subprocess.run([npm, "ci", "--ignore-scripts", "--prefer-offline", *quietly], cwd=folder, check=True)
    (folder / "packages.stamp").touch()


def bundle(folder: Path) -> None:
    packages, report = folder.resolve() / "node_modules", folder / "inputs.json"
    entries = [f"main={SOURCES / 'shell/main.jsx'}", f"layout={SOURCES / 'canvas/layout_worker.js'}"]
    options = ["--bundle", "--minify", "--target=es2022", "--jsx=automatic", "--jsx-import-source=preact"]
    options += [
        "--tsconfig-raw={}",
        "--loader:.woff2=dataurl",
        "--log-level=warning",
        f"--outdir={folder}",
        f"--metafile={report}",
    ]
    environment = {**os.environ, "NODE_PATH": str(packages)}
    subprocess.run([packages / ".bin/esbuild", *entries, *options], env=environment, check=True)
    shutil.copy(SOURCES / "index.html", folder)
    # A folder's own time tells of a new view.
    inputs = [*json.loads(report.read_text())["inputs"], SOURCES / "index.html", *SOURCES.glob("views/**/")]
    escaped = (str(path).replace(" ", "\\ ") for path in inputs)
    (folder / "page.d").write_text(f"{folder / 'index.html'}: {' '.join(escaped)}\n")


if __name__ == "__main__":
    {"install": install, "bundle": bundle}[sys.argv[1]](Path(sys.argv[2]), *sys.argv[3:])
