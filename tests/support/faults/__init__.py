"""Faults for each criterion of each viewpoint. The module named like a viewpoint lists them."""

from importlib import import_module

from support import ROOT

VIEWPOINTS = sorted(path.parent.name for path in ROOT.glob("viewpoints/*/criteria.lua"))
FAULTS = {name: import_module("support.faults." + name.replace("-", "_")).FAULTS for name in VIEWPOINTS}
