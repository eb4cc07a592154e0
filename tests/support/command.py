"""Runs the command in a test's own folder."""

import os
import re
import resource
import subprocess
import tempfile
import textwrap

from support import BUILDS

SANITIZER_STATUS = 99
STATE = tempfile.TemporaryDirectory(prefix="weft-state-")
ENVIRONMENT = {
    **os.environ,
    "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}",
    "UBSAN_OPTIONS": f"halt_on_error=1:print_stacktrace=1:exitcode={SANITIZER_STATUS}",
    "G_SLICE": "always-malloc",
    "XDG_STATE_HOME": STATE.name,
}
SANITIZED_SLOWDOWN = 10
OWN_FAULT = re.compile(r"Weft did not expect this|^(runtime|transforms|templates|viewpoints)/\S*\.(lua|tpl):\d", re.M)


class Weft:
    def __init__(self, program, folder):
        self.program = program
        self.folder = folder
        self.is_sanitized = program.parent != BUILDS[0]

    def __call__(self, *arguments, status=0, may_fault=False, **options):
        """Runs weft and checks its exit status, where None accepts 0, 1 and 2, and that it blames none of its code."""
        options = {"cwd": self.folder, "env": ENVIRONMENT, "timeout": 300, "encoding": "utf-8", **options}
        result = subprocess.run([self.program, *map(str, arguments)], capture_output=True, **options)
        assert result.returncode in ((0, 1, 2) if status is None else (status,)), result.stderr
        messages = result.stderr if isinstance(result.stderr, str) else result.stderr.decode(errors="replace")
        assert may_fault or not OWN_FAULT.search(messages), messages
        return result

    def within(self, seconds, mebibytes=None):
        """A preexec_fn that caps processor time, which does not depend on the machine's load, and memory.

        The sanitizers get more time. Their shadow memory would pass any cap."""

        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, [seconds * (SANITIZED_SLOWDOWN if self.is_sanitized else 1)] * 2)
            if mebibytes and not self.is_sanitized:
                resource.setrlimit(resource.RLIMIT_DATA, [mebibytes << 20] * 2)

        return cap

    def write(self, name, content):
        """Writes bytes as they are, or text without its common indentation."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())
        return path

    def read(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def script(self, source, *arguments, **options):
        """Runs Lua source, whose first line also defines `weft`, as script.lua."""
        self.write("script.lua", 'local weft = require("weft"); ' + textwrap.dedent(source).lstrip("\n"))
        return self("run", "script.lua", *arguments, **options)
