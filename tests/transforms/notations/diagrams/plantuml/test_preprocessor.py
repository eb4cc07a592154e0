"""PlantUML's preprocessor: includes, variables, macros, conditions and loops."""

import pytest
from support.text_diagrams import diagrams_of, outline, suite

pytestmark = pytest.mark.unsanitized

CASES = {
    "define": ("!define HOST Server\nA -> HOST : HOSTS", ["A>Server:HOSTS"]),
    "macro": ('!define CALL(a, b="B") a -> b : go\nCALL(A)\nCALL(A, C)', ["A>B:go", "A>C:go"]),
    "long macro": ("!definelong ASK(x)\nA -> x : q\nx --> A : r\n!enddefinelong\nASK(B)", ["A>B:q", "B>A:r"]),
    "variables": ('!$n = 2 + 3 * 4\n!$s = "n" + $n\nA -> B : $s', ["A>B:n14"]),
    "function": ("!function $twice($x)\n!return $x * 2\n!endfunction\nA -> B : $twice(21)", ["A>B:42"]),
    "condition": (
        '!$v = 2\n!if $v == 1\nA -> B : a\n!elseif $v > 1 && %strlen("ab") == 2\nA -> B : b\n!endif',
        ["A>B:b"],
    ),
    "ifdef": ("!define X\n!ifdef X\nA -> B : a\n!else\nA -> B : b\n!endif\n!ifndef X\nA -> B : c\n!endif", ["A>B:a"]),
    "while": ("!$i = 0\n!while $i < 2\nA -> B : m $i\n!$i = $i + 1\n!endwhile", ["A>B:m 0", "A>B:m 1"]),
    "builtins": ('A -> B : %upper(%substr("weft", 1, 2)) %strpos("weft", "f")', ["A>B:EF 2"]),
}
# Newer than Debian's PlantUML.
NEWER_CASES = {
    "procedure": (
        '!procedure $say($to, $what="hi")\nA -> $to : $what\n!endprocedure\n$say("B")\n$say("C", $what="yo")',
        ["A>B:hi", "A>C:yo"],
    ),
    "json": ('!$d = {"to": ["B",\n"C"]}\n!foreach $x in $d.to\nA -> $x : m\n!endfor', ["A>B:m", "A>C:m"]),
    "default": ('!$x = "a"\n!$x ?= "b"\nA -> B : $x\n@pause\nA -> B : no\n@unpause\n!exit\nA -> B : no', ["A>B:a"]),
}


def draw(weft, body, name="d.puml"):
    weft.write(name, "@startuml\n" + body + "\n@enduml\n")
    return name


@pytest.mark.parametrize("name", CASES | NEWER_CASES)
def test_expansion(weft, name):
    body, expected = (CASES | NEWER_CASES)[name]
    assert outline(diagrams_of(weft, draw(weft, body))[0]) == expected


def test_plantuml_expands_these_cases_alike(weft, plantuml):
    paths = [weft.folder / draw(weft, body, f"{number}.puml") for number, (body, _) in enumerate(CASES.values())]
    assert [fields[4:] for fields in plantuml(paths)] == [expected for _, expected in CASES.values()]


def test_includes_are_relative_and_steps_lead_back_to_them(weft):
    weft.write("parts/login.iuml", "!include names.iuml\nA -> SERVER : login\n")
    weft.write("parts/names.iuml", "!define SERVER Auth\n")
    weft.write(
        "parts/two.puml",
        "@startuml\nA -> B : no\n@enduml\n@startuml(id=X)\n!startsub S\nA -> B : x\n!endsub\n@enduml\n",
    )
    body = (
        "!include parts/login.iuml\n!include parts/login.iuml\n!include parts/two.puml!X\n!includesub parts/two.puml!S"
    )
    (test,) = suite(weft, draw(weft, body))
    weft("tests", "d.puml", "-o", "d.csv", "--depfile", "d.d")
    assert test["inputs"] == ["login", "x", "x"] and "Auth" in test["outputs"][0]
    assert test["sources"][0] == "parts/login.iuml:2"
    assert "parts/names.iuml" in weft.read("d.d")


def test_the_standard_library_is_skipped_with_a_warning(weft):
    result = weft("info", draw(weft, "!include <C4/C4_Container>\nA -> B : m"))
    assert result.stderr == "d.puml:2:1: warning: skipped <C4/C4_Container>: only local files are read\n"
    assert "1 message" in result.stdout


@pytest.mark.parametrize(
    "body, message",
    [
        ("!include gone.iuml", "2:1: error: cannot include 'gone.iuml': there is no such file"),
        ("!include_many d.puml", "2:1: error: calls, includes and brackets are nested more than 400 deep"),
        ("!procedure $p()\nA -> B", "2:1: error: !procedure is never closed by !endprocedure"),
        ("!define M(a) a\nM(1, 2)", "3:1: error: M does not take 2 arguments"),
        ("!$x = 1 / 0", "2:1: error: division by zero"),
        (
            '!$s = "ab"\n!while 1\n!$s = $s + $s\n!endwhile',
            "4:1: error: the preprocessor makes more than 32 MiB of text",
        ),
    ],
)
def test_faults_are_located(weft, body, message):
    assert "d.puml:" + message in weft("info", draw(weft, body), status=2).stderr


def test_an_endless_loop_is_refused(weft):
    assert "is a loop or a macro endless?" in weft("info", draw(weft, "!while 1\n!endwhile"), status=2).stderr
