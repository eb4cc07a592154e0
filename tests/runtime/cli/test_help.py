"""What the commands say of themselves: --help, the man page and the completions, each tried in its own program."""

import os
import pty
import re
import select
import shlex
import subprocess

import pytest
from support import ROOT
from support.installation import run

pytestmark = pytest.mark.unsanitized


def helps(weft):
    names = re.findall(r"^  ([\w-]+)  ", weft("--help").stdout.split("Commands:")[1], re.M)
    assert {"tests", "run", "convert", "info"} <= set(names)
    return {name: weft(name, "--help").stdout for name in names}


def options_in(text):
    return set(re.findall(r"^  (?:-\w, |    )(--[\w-]+)", text, re.M))


def test_help_leads_with_examples_of_real_options(weft):
    assert weft().stdout.splitlines()[2] == "Examples:"
    assert weft().stdout == weft("help").stdout == weft("-h").stdout
    assert re.fullmatch(r"weft \d+\.\d+\.\d+\n", weft("--version").stdout)
    every = helps(weft)
    for name, text in every.items():
        title, examples, usage = text.split("\n\n")[:3]
        assert title.startswith(f"weft {name}: ") and usage.startswith(f"Usage: weft {name} ")
        assert examples.startswith(f"Examples:\n  weft {name}") and text == weft("help", name).stdout
        for words in map(shlex.split, examples.splitlines()[1:]):
            assert {word for word in words if re.match(r"--\w", word)} <= options_in(every[words[1]])


def test_the_man_page_is_well_formed_and_whole(weft):
    weft("help", "--format", "man", "-o", "weft.1")
    assert run("mandoc", "-Tlint", "-Werror", weft.folder / "weft.1") == ""
    page = re.sub(".\b", "", run("mandoc", "-Tutf8", "-Owidth=200", weft.folder / "weft.1"))
    for text in helps(weft).values():
        assert all(example.strip() in page for example in text.split("\n\n")[1].splitlines()[1:])
        assert all(option in page for option in options_in(text))


def in_bash(script, line):
    words = " ".join(map(shlex.quote, line.replace("=", " = ").split(" ")))
    commands = f"COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _weft; echo ${{COMPREPLY[@]}}"
    return run("bash", "-c", f". {script}; {commands}", cwd=script.parent).split()


def in_fish(script, line):
    offers = run("fish", "--no-config", "-c", f"source {script}; complete -C '{line}'", cwd=script.parent)
    return [offer.split("\t")[0].split("=")[-1] for offer in offers.splitlines()]


def in_zsh(script, line):
    """Zsh completes only in its line editor, so the line is typed, with a tab, and echoed."""
    setup = f'fpath=({script.parent} $fpath); autoload compinit; compinit -u -D; weft() {{ echo "<$@[-1]>" }}'
    terminal, side = pty.openpty()
    with subprocess.Popen(["zsh", "-f", "-i"], stdin=side, stdout=side, stderr=side, cwd=script.parent) as shell:
        os.write(terminal, f"{setup}\n{line}\t\n".encode())
        seen = b""
        while not (found := re.search(rb"<([\w./=-]+)>", seen)) and select.select([terminal], [], [], 20)[0]:
            seen += os.read(terminal, 4096)
        shell.kill()
    os.close(terminal)
    os.close(side)
    assert found, seen
    return [found[1].decode().split("=")[-1]]


@pytest.mark.parametrize(
    "shell, name, complete", [("bash", "weft", in_bash), ("zsh", "_weft", in_zsh), ("fish", "weft.fish", in_fish)]
)
def test_a_shell_completes_commands_options_values_and_files(weft, shell, name, complete):
    weft("help", "--format", shell, "-o", name)
    weft.write("door.dot", "")
    for line, offer in [
        ("weft mini", "minimise"),
        ("weft tests --inter", "--interleave"),
        ("weft tests door.dot --method sh", "shortest"),
        ("weft validate --format=sa", "sarif"),
        ("weft refine imp", "impact"),
        ("weft refine do", "door.dot"),
        ("weft tests do", "door.dot"),
        ("weft tests x -o do", "door.dot"),
    ]:
        assert complete(weft.folder / name, line) == [offer], line


def test_completions_offer_every_option_of_every_command(weft):
    weft("help", "--format", "bash", "-o", "weft")
    for name, text in helps(weft).items():
        assert set(in_bash(weft.folder / "weft", f"weft {name} --")) == options_in(text)


def test_the_reference_is_in_step_with_the_commands(weft):
    advice = "run: build/weft help --format markdown -o docs/commands.md"
    assert (ROOT / "docs/commands.md").read_text() == weft("help", "--format", "markdown").stdout, advice


def test_the_page_of_diagnostics_is_in_step_with_the_registry(weft):
    advice = "run: build/weft help --format diagnostics -o docs/diagnostics.md"
    assert (ROOT / "docs/diagnostics.md").read_text() == weft("help", "--format", "diagnostics").stdout, advice


def test_an_option_takes_the_same_kind_of_value_in_every_command(weft):
    kinds = {"": "nothing", "FILE": "file", "DIR": "folder", "N": "number"}
    taken = {}
    for name, value in re.findall(r"^\| `(?:-., )?(--\S+) ?(.*?)` \|", weft("help", "--format=markdown").stdout, re.M):
        taken.setdefault(name, set()).add(kinds.get(value, "text"))
    assert len(taken) > 100 and {name: each for name, each in taken.items() if len(each) > 1} == {}
