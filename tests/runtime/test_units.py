"""The unit tests in C, which reach what the command cannot: a failing allocator, and several sessions at once."""

import subprocess
from pathlib import Path

from support import BUILDS
from support.command import ENVIRONMENT

PROGRAMS = {
    "tests/store_test": ([], "\nok 3 "),
    "tests/session_test": ([], "\nok 3 "),
    "tests/refusal_test": ([Path(__file__).parent / "script/refusals.lua"], "\nok xmi\n"),
}


def test_units():
    """In the last build, which is the sanitized one if there are two."""
    build = BUILDS[-1]
    subprocess.run(["ninja", "-C", build, *PROGRAMS], check=True)
    for program, (arguments, passed) in PROGRAMS.items():
        result = subprocess.run([build / program, *arguments], env=ENVIRONMENT, capture_output=True, text=True)
        assert result.returncode == 0 and passed in result.stdout, result.stdout + result.stderr
