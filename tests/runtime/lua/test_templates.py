"""The template language and its escapes."""

import ast
import csv
import json
import random
import shlex
import sqlite3
import subprocess
import xml.etree.ElementTree as ElementTree

import pytest


def render(weft, template, variables="{}", name="main.txt.tpl", **options):
    weft.write(name, template.encode())
    return weft.script(f'weft.write(nil, weft.render("{name}", {variables}))', **options)


@pytest.mark.parametrize(
    "template, text",
    [
        ("<% for i = 1, 2 do %>\n  <%= i %>,\n  <% end %>\n", "  1,\n  2,\n"),
        ("a <%# note %>b\n  <%# alone %>\nc", "a b\nc"),
        ("a  \n <%- local x -%>  \nb", "ab"),
        ("<% local x = 1 -- why %><% if x then %>\n<%% y %>\n<% end %>", "<% y %>\n"),
        ('{\n  <%= "a\\n\\nb" %>\n}', "{\n  a\n\n  b\n}"),
        ("<% local function row(x) %>\n[<%= x %>]\n<% end %>\n\t<%= capture(row, 1) %>\n<% row(2) %>", "\t[1]\n[2]\n"),
        ('a\n  <%= raw("") %>\nb\n<%= "" %>\nc', "a\nb\n\nc"),
        ("\ufeff<% if true then %>\r\nx\r\n<% end %>\r\n", "x\n"),
    ],
)
def test_white_space(weft, template, text):
    assert render(weft, template).stdout == text


def test_includes_and_imports(weft):
    weft.write("parts/item.xml.tpl", "<item of='<%= owner %>'>\n  <%= name %>\n</item>\n")
    weft.write("parts/lib.xml.tpl", "<% return { tag = function(x) %><b><%= x %></b><% end } %>\n")
    template = """<list>\n  <%= include("parts/item.xml.tpl", { name = "a<b" }) %>\n<% import("parts/lib.xml.tpl").tag("&") %>"""
    result = render(weft, template + "<%== '</list>' %>", '{ owner = "O\'Neil" }', "main.xml.tpl")
    assert result.stdout == "<list>\n  <item of='O&#39;Neil'>\n    a&lt;b\n  </item>\n<b>&amp;</b></list>"


@pytest.mark.parametrize(
    "template, message",
    [
        ("a\n<% if true then %>\n\n<%= nmae %>\n<% end %>", "4:1: error: 'nmae' is nil, which cannot be written"),
        (
            "<% local x -- why %><%= 1 %>\n<%#\n\n%>\n<% x.y = 1 %>",
            "5:1: error: attempt to index a nil value (local 'x')",
        ),
        ("a\n\n<% if then %>", "3:1: error: unexpected symbol near 'then'"),
        ("a\n b <% x", "2:4: error: this <% is never closed by %>"),
        ('\n<%= include("gone.tpl") %>', "2:1: error: there is no template gone.tpl"),
    ],
)
def test_an_error_names_the_templates_own_line(weft, template, message):
    assert render(weft, template, status=2).stderr == f"main.txt.tpl:{message}\n"


def awkward_texts():
    draw = random.Random(1)
    pieces = [*"\"'\\\n\t <>&,;%$`?*/é日😀a0", "*/", "??/", "\\u0022", "]]>", "</script>"]
    return ["x" + "".join(draw.choices(pieces, k=6)) for _ in range(200)]


def escaped(weft, language):
    weft.write("texts.json", json.dumps(awkward_texts()).encode())
    source = f"""
        local json = require("weft.json")
        print(json.encode(weft.list(json.decode(weft.read_text("texts.json"))):collect(require("weft.escape").{language})))
    """
    return json.loads(weft.script(source, "--allow-read", "texts.json").stdout)


READERS = {
    "xml": lambda text: ElementTree.fromstring(f'<a b="{text}"/>').get("b"),
    "json": lambda text: json.loads(f'"{text}"'),
    "python": lambda text: ast.literal_eval(f'"{text}"'),
    "csv": lambda text: next(csv.reader([text]))[0],
    "shell": lambda text: shlex.split(text)[0],
    "sql": lambda text: sqlite3.connect(":memory:").execute(f"select {text}").fetchone()[0],
}


@pytest.mark.parametrize("language", READERS)
def test_escaped_text_reads_back(weft, language):
    assert [READERS[language](text) for text in escaped(weft, language)] == awkward_texts()


@pytest.mark.unsanitized
def test_escaped_text_stays_inside_c_strings_and_comments(weft):
    lines = "".join(f'/* {text} */ // {text}\nfputs("{text}", stdout);\n' for text in escaped(weft, "c"))
    weft.write("a.c", f"#include <stdio.h>\nint main(void) {{\n{lines}}}".encode())
    subprocess.run(["cc", "-std=c11", "-w", "a.c"], cwd=weft.folder, check=True)
    assert subprocess.check_output([weft.folder / "a.out"]).decode() == "".join(awkward_texts())


def test_a_csv_field_is_no_formula(weft):
    assert render(weft, '<%= "=1+1" %>,<%= -2 %>,<%= "-a" %>', name="a.csv.tpl").stdout == "'=1+1,-2,'-a"
