"""Judges `weft tests` by the rules of docs/tests.md, with an interpreter that shares nothing with Weft's chain.

drawings, chance   diagrams as trees, their PlantUML, and random ones
conditions         guards as sets of worlds, and what a run knows about them
flows, runs        a product's control flow, and all its legal runs
printed, verdicts  what Weft printed, and whether that is right
"""
