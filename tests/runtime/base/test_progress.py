"""The progress line."""

import pytest
from support.terminal import left_on_screen, on_terminal

TOLD = 'local weft = require("weft"); weft.progress("half"); print("result"); weft.progress("most"); weft.log("end")'


UNTIL_SEEN = [
    'repeat until weft.file_kind("seen")',
    'weft.spawn({ "sh", "-c", "until [ -e seen ]; do sleep 0.1; done" })',
]


@pytest.mark.parametrize("work", UNTIL_SEEN)
def test_any_long_work_shows_progress_and_leaves_no_trace(weft, work):
    weft.write("busy.lua", 'local weft = require("weft"); ' + work)
    written = on_terminal(
        weft, "run", "busy.lua", "--unconfined", watch=lambda shown: b"working, " in shown and weft.write("seen", "")
    )
    assert "working, " in written and "working" not in left_on_screen(written)


def test_output_takes_the_place_of_the_line(weft):
    weft.write("told.lua", TOLD + '; weft.progress("last")')
    written = on_terminal(weft, "run", "told.lua")
    assert "half" in written and "most" in written and left_on_screen(written) == "result\nend\n"


@pytest.mark.parametrize("variables", [{"CI": "true"}, {"TERM": "dumb"}])
def test_a_log_gets_no_progress(weft, variables):
    weft.write("told.lua", TOLD)
    assert on_terminal(weft, "run", "told.lua", **variables) == "result\nend\n"
    assert weft("run", "told.lua").stderr == "end\n"
