"""A viewpoint's example with edits, built and packed."""

import shutil

from support import ROOT
from support.faults.edits import pack


def prepare(weft, java, viewpoint, edits, repack=None):
    """Makes the edited example, and returns the places of its classes."""
    shutil.rmtree(weft.folder)
    shutil.copytree(ROOT / "viewpoints" / viewpoint / "example", weft.folder)
    for edit in filter(None, edits):
        edit(weft.folder)
    if not (weft.folder / "src").exists():
        return []
    java.build(weft.folder / "src", weft.folder / "classes")
    if viewpoint == "install":
        for name in ("web", "store"):
            pack(weft.folder, f"dist/lib/{name}-1.0.jar", f"shop/{name}/*")
        shutil.copy(weft.folder / "shop.conf", weft.folder / "dist")
    elif viewpoint == "multi-tier":
        pack(weft.folder, "lib/data.jar", "shop/data/*")
        pack(weft.folder, "lib/rest.jar", "shop/a*/**/*", "stray/*")
    if repack:
        repack(weft.folder)
    return [] if viewpoint == "install" else sorted(weft.folder.glob("lib/*.jar")) or [weft.folder / "classes"]


def options(classes):
    return [f"--classes={path}" for path in classes]
