"""The unit tests in C, which reach what the command cannot: a failing allocator, and several sessions at once."""

import subprocess

from support.command import ENVIRONMENT

PROGRAMS = ["tests/store_test", "tests/session_test"]


def test_units(weft):
    build = weft.program.parent
    subprocess.run(["ninja", "-C", build, *PROGRAMS], check=True)
    for program in PROGRAMS:
        result = subprocess.run([build / program], env=ENVIRONMENT, capture_output=True, text=True)
        assert result.returncode == 0 and "\nok 3 " in result.stdout, result.stdout + result.stderr
