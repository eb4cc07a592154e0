"""Runs the command on a terminal."""

import contextlib
import os
import pty
import re
import subprocess

from support.command import ENVIRONMENT


def on_terminal(weft, *arguments, watch=None, **variables):
    """All that the command writes to a terminal, outside CI unless `variables` say otherwise.

    `watch` is given all bytes so far, whenever there are more."""
    terminal, side = pty.openpty()
    environment = {**ENVIRONMENT, "CI": "", "TERM": "xterm", **variables}
    streams = {"stdin": subprocess.DEVNULL, "stdout": side, "stderr": side}
    written = b""
    with subprocess.Popen([weft.program, *arguments], cwd=weft.folder, env=environment, **streams) as process:
        os.close(side)
        with contextlib.suppress(OSError):  # which is how a terminal ends
            while block := os.read(terminal, 1 << 16):
                written += block
                if watch:
                    watch(written)
    os.close(terminal)
    assert process.returncode in (0, 1, 2), written
    return written.decode().replace("\r\n", "\n")


def left_on_screen(written):
    """The lines without what has been erased."""
    return re.sub(r"[^\n]*\r\x1b\[K", "", written)
