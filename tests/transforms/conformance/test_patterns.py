"""The syntax of patterns, what they match, and what many of them cost."""

import itertools
import json
import random
import re
import struct

import pytest
from support.java import findings, write_archive

pytestmark = pytest.mark.unsanitized

SEVERAL = 'write several as "a", "b"'
MALFORMED = {
    "java.sql, shop.web": SEVERAL,
    "java.sql shop.web": SEVERAL,
    "java.sql;shop.web": SEVERAL,
    "": "it is empty",
    "shop.web ": "it starts or ends with a blank; did you mean 'shop.web'?",
    "shop.\u200bweb.": "it holds an invisible character; did you mean 'shop.web'?",
    "shop\\.web.*": "it is no regular expression; did you mean 'shop.web..'?",
    "^shop\\..*$": "it is no regular expression; did you mean 'shop..'?",
    "shop.web.+": "it is no regular expression; did you mean 'shop.web..'?",
    "shop.web.": "a name is missing beside a dot; did you mean 'shop.web'?",
    "shop.[web|].x": "a name is missing beside a dot; did you mean 'shop.web.x'?",
    "shop.{web,core}": "alternatives are written [a|b]; did you mean 'shop.[web|core]'?",
    "shop.[web, core]": "alternatives are written [a|b]; did you mean 'shop.[web|core]'?",
    "shop.[web | core]": "a name holds no blank; did you mean 'shop.[web|core]'?",
    "shop.[web|core..": "its brackets do not pair up; did you mean 'shop.[web|core]..'?",
    "shop.web]": "its brackets do not pair up; did you mean 'shop.web'?",
    "!shop.web": "a pattern cannot be negated",
    # What ArchUnit refuses.
    "some...pkg": "it has more than two dots in a row; did you mean 'some..pkg'?",
    "some.**": "any number of packages is written `..`, not `**`; did you mean 'some..'?",
    "some.(..).pkg": "(..) is written (**); did you mean 'some.(**).pkg'?",
    "some.[one].pkg": "square brackets hold alternatives, as in [a|b]; did you mean 'some.one.pkg'?",
    "some.pkg|other.pkg": "alternatives stand in brackets; did you mean '[some.pkg|other.pkg]'?",
    "some.(pkg.[a|b].pkg)..": "brackets cannot be nested",
    "some.[in.(*).it|other].pkg": "brackets cannot be nested",
    "some%package": "it holds a character that no name has",
    "[a|b]." * 13 + "c": "it has more than 4096 alternatives",
}


def class_file(name, field_type=None):
    """An empty class, or one with a field."""
    texts = [name.replace(".", "/"), "java/lang/Object", "f", f"L{(field_type or name).replace('.', '/')};"]
    pool = b"".join(b"\1" + struct.pack(">H", len(text)) + text.encode() for text in texts) + b"\7\0\1\7\0\2"
    field = struct.pack(">HHHHH", 1, 0, 3, 4, 0) if field_type else b"\0\0"
    return b"\xca\xfe\xba\xbe\0\0\0\x34\0\7" + pool + struct.pack(">HHHH", 0x21, 5, 6, 0) + field + b"\0\0\0\0"


def write_jar(weft, classes):
    entries = {name.replace(".", "/") + ".class": class_file(name, used) for name, used in classes.items()}
    write_archive(weft.folder / "a.jar", entries)


def text(pattern):
    return json.dumps(pattern, ensure_ascii=False)


def messages(weft, *arguments):
    return [each["message"] for each in findings(weft, *arguments, "--classes", "a.jar")]


@pytest.mark.parametrize(
    "form, noun",
    [
        ('Module "a" { package: %s }', "package pattern"),
        ('Module "a" { class: %s }', "class pattern"),
        ('Module "a" { annotation: %s }', "annotation pattern"),
        ('Module "a" { forbid: %s }', "pattern to forbid"),
        ("forbid: %s", "pattern to forbid"),
        ("exclude: %s", "pattern to exclude"),
    ],
)
def test_a_malformed_pattern_makes_the_view_ill_formed(weft, form, noun):
    write_jar(weft, {"shop.A": None})
    weft.write("view.hutn", "Uses { %s }" % (form % ", ".join(map(text, MALFORMED))))
    found = findings(weft, "view.hutn", "--classes", "a.jar")
    assert {each["category"] for each in found} == {"ill-formed"}
    assert [each["message"] for each in found] == [f"'{bad}' is no {noun}: {why}" for bad, why in MALFORMED.items()]


@pytest.mark.parametrize("option", ["--forbid", "--exclude"])
def test_a_malformed_option(weft, option):
    write_jar(weft, {"shop.A": None})
    weft.write("view.hutn", 'Uses { Module "a" { package: "shop" } }')
    assert messages(weft, "view.hutn", option, "a, b") == [f"'a, b' is no pattern to {option[2:]}: {SEVERAL}"]
    assert SEVERAL in weft("conform", "--recover", "uses", "--classes", "a.jar", "--exclude", "a, b", status=2).stderr


def test_malformed_members_annotations_and_paths(weft):
    write_jar(weft, {"shop.A": None})
    weft.write(
        "view.hutn",
        r"""Uses { exclude: "shop.A#m"  forbid: "#m", "a.B#m#n", "@a.B.", "a/b, c/d"
          Module "a" { annotation: "@a.B"  path: "src\\net" } }""",
    )
    assert messages(weft, "view.hutn") == [
        "'shop.A#m' is no pattern to exclude: only `forbid` takes a member",
        "'#m' is no pattern to forbid: a member comes after its class, as in a.B#name",
        "'a.B#m#n' is no pattern to forbid: a member comes after its class, as in a.B#name",
        "'@a.B.' is no pattern to forbid: a name is missing beside a dot; did you mean '@a.B'?",
        f"'a/b, c/d' is no pattern to forbid: {SEVERAL}",
        "'@a.B' is no annotation pattern: it takes no @ here; did you mean 'a.B'?",
        "'src\\net' is no path pattern: folders are parted by /; did you mean 'src/net'?",
    ]


def test_paths_may_hold_blanks_and_brackets(weft):
    for name in ("my app/[id].c", "third party/a.c", "old (copy)/b.c", ".cache/c.c", "c++/d.c"):
        weft.write("src/" + name, "")
    weft.write(
        "view.hutn",
        """Uses { complete: true  exclude: "third party", "old (copy)", ".cache"
          Module "a" { path: "my app/[id].c"  package: "c++" } }""",
    )
    assert findings(weft, "view.hutn", "--sources", "src") == []


def test_alternatives_in_a_component_diagram(weft):
    write_jar(weft, {"shop.web.C": "shop.core.C", "shop.core.C": "java.sql.Date"})
    weft.write("view.puml", "@startuml\n[App] <<..[web|core]..>>\n@enduml\n")
    assert messages(weft, "view.puml") == []
    assert messages(weft, "view.puml", "--forbid", "java.[sql|net]..") == [
        "the view forbids 'java.[sql|net]..': shop.core.C.f is of type java.sql.Date"
    ]


def test_an_alternative_ranks_as_if_it_stood_alone(weft):
    write_jar(weft, {"shop.web.admin.A": "shop.web.B", "shop.web.B": None, "shop.core.C": None})
    weft.write(
        "view.hutn", 'Uses { Module "a" { package: "shop.[web.admin|core]" } Module "b" { package: "shop.(**)" } }'
    )
    assert messages(weft, "view.hutn") == [
        "Module 'a' may not use Module 'b': shop.web.admin.A.f is of type shop.web.B"
    ]


def oracle(pattern):
    """ArchUnit's documented rules as a regular expression for a name with a dot before each segment.

    The one difference: outside parentheses, * may be empty."""
    marks = {"(**)": r"\w+(?:\.\w+)*", "(*)": r"\w+", "..": r"(?:\.\w+)*\.", ".": r"\.", "*": r"\w*"}
    marks.update({"[": "(?:", "(": "(?:", "]": ")"})
    tokens = re.findall(r"\(\*\*?\)|\.\.|.", pattern if pattern.startswith("..") else "." + pattern)
    regex = "".join(marks.get(token, token) for token in tokens)
    return re.compile(regex.removesuffix(r"\.") if pattern.endswith("..") else regex)


def random_pattern(draw):
    def word():
        return draw.choice(["a", "b", "ab", "ba", "a*", "*b", "*a*", "a*b"])

    def segment():
        choices = "|".join(draw.choice([word(), word() + "." + word(), word() + ".." + word()]) for _ in range(2))
        wild = ["*", "(*)", "(**)", "a(*)", "a(**)", "(**)b", f"[{choices}]", f"({choices})", f"a[{choices}]"]
        return draw.choice([word(), draw.choice(wild)])

    middle = segment() + "".join(draw.choice([".", ".", ".."]) + segment() for _ in range(draw.randrange(3)))
    pattern = draw.choice(["", ".."]) + middle + draw.choice(["", ".."])
    return pattern if not pattern.endswith(".*") else pattern + ".."


PACKAGES = [
    ".".join(words) for length in (1, 2, 3, 4) for words in itertools.product(["a", "b", "ab", "aab"], repeat=length)
]
LISTING = """
local criteria = {{ id = "has", about = "Lists what each element has", check = function(check)
  for _, element in ipairs(check:each("Thing")) do
    for _, unit in ipairs(check.mapping:units_of(element)) do
      local is_own = check.mapping:matches(element, unit.name, true)
      print(element.name, is_own and unit.name)
    end
  end
end }}
return { criteria = criteria }
"""
LISTING_ECORE = """<ecore:EPackage xmi:version="2.0" xmlns:xmi="http://www.omg.org/XMI"
  xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore"
  name="Listing" nsURI="urn:test:listing" nsPrefix="listing">
  <eClassifiers xsi:type="ecore:EClass" name="Listing" eSuperTypes="urn:weft:view:1#//CodeView"/>
  <eClassifiers xsi:type="ecore:EClass" name="Thing" eSuperTypes="urn:weft:view:1#//Element"/>
</ecore:EPackage>"""
LISTING_JUNIT = """<% on("has") %>
@Test
public void <%= method("lists") %>() {
  fail(Element.ALL.stream().flatMap(it -> codeOf(it).stream().map(name -> it.name + "=" + name))
      .collect(Collectors.joining(" ")));
}
"""


@pytest.mark.parametrize("kind", ["package", "class"])
@pytest.mark.parametrize("seed", [1, 2])
def test_the_matcher_agrees_with_a_regular_expression(weft, java, kind, seed):
    draw = random.Random(seed)
    patterns = sorted({random_pattern(draw) for _ in range(150)})
    names = [package + ".C" for package in PACKAGES] if kind == "package" else PACKAGES
    write_jar(weft, dict.fromkeys(names))
    for name, content in {
        "criteria.lua": LISTING,
        "listing.ecore": LISTING_ECORE,
        "junit.java.tpl": LISTING_JUNIT,
    }.items():
        weft.write("listing/" + name, content)
    things = "".join(f'Thing "{number}" {{ {kind}: "{pattern}" }}\n' for number, pattern in enumerate(patterns))
    weft.write("view.hutn", f"Listing {{ {things} }}")

    def candidates(name):
        segments = name.split(".")
        lengths = range(1, len(segments)) if kind == "package" else [len(segments)]
        return ["." + ".".join(segments[:length]) for length in lengths]

    expected = {
        (str(number), name)
        for number, regex in enumerate(map(oracle, patterns))
        for name in names
        if any(map(regex.fullmatch, candidates(name)))
    }
    assert len(expected) > 5000
    result = weft("conform", "view.hutn", "--viewpoints", "listing", "--classes", "a.jar")
    assert set(re.findall(r"^(\d+)\t(\S+)$", result.stdout + result.stderr, re.M)) == expected
    weft("conform", "view.hutn", "--viewpoints", "listing", "--junit", "junit", "--junit-version", 4)
    _, listed = java.junit(weft.folder / "junit/TestListing.java", [weft.folder / "a.jar"], ".")["testLists"]
    assert set(re.findall(r"(\d+)=(\S+)", listed)) == expected


MANY = 6000


@pytest.mark.parametrize(
    "view",
    [
        lambda n: f'Module "m{n}" {{ package: "..p{n}x*.." }}',
        lambda n: f'Module "m{n}" {{ class: "..*C{n}x*" }}',
        lambda n: f'Module "m{n}" {{ package: "shop.p{n}x"  forbid: "java.sql", "shop.*p{(n + 2) % MANY}x.*" }}',
    ],
    ids=["package", "class", "forbid"],
)
def test_many_globs_take_linear_time(weft, view):
    """Trying each of them on each class would take 36 million matches."""
    write_jar(weft, {f"shop.p{n}x.C{n}x": f"shop.p{(n + 1) % MANY}x.C{(n + 1) % MANY}x" for n in range(MANY)})
    weft.write("view.hutn", 'Uses { off: "undeclared-use" %s }' % "\n".join(map(view, range(MANY))))
    weft("conform", "view.hutn", "--classes", "a.jar", preexec_fn=weft.within(6))


def test_a_glob_does_not_backtrack_without_end(weft):
    write_jar(weft, {".".join(["a" * 60] * 30) + ".C": None})
    glob = "..".join(["*a" * 20] * 15) + "b"
    weft.write("view.hutn", f'Uses {{ Module "a" {{ package: "{glob}" }} }}')
    weft("conform", "view.hutn", "--classes", "a.jar", status=1, preexec_fn=weft.within(2))


def test_alternatives_correspond_between_views(weft):
    write_jar(weft, {"shop.web.A": None, "shop.api.B": None})
    weft.write("modules.hutn", 'Decomposition { Module "front" { package: "shop.[web|api]" } }')
    weft.write("uses.hutn", 'Uses { Module "pages" { package: "shop.web" } }')
    assert messages(weft, "modules.hutn", "uses.hutn") == []


def test_a_view_in_the_same_file_is_named_by_its_line(weft):
    write_jar(weft, {"shop.web.A": None, "shop.api.B": None})
    weft.write(
        "all.hutn",
        'Uses { Module "a" { package: "shop.api" } }\nDecomposition { Module "front" { package: "shop.web" } }',
    )
    assert messages(weft, "all.hutn") == ["Module 'a' is not in the decomposition view at all.hutn:2"]


def test_a_forbid_that_the_viewpoint_does_not_check(weft, java):
    write_jar(weft, {"shop.A": "java.sql.Date"})
    weft.write("listing/listing.ecore", LISTING_ECORE)
    weft.write("listing/criteria.lua", 'return { criteria = { require("weft.viewpoints.criteria").exists } }')
    weft.write("view.hutn", 'Listing { Thing "a" { package: "shop"  forbid: "java.sql" } }')
    (message,) = messages(weft, "view.hutn", "--viewpoints", "listing")
    assert message.startswith("this viewpoint does not check forbid 'java.sql'")
    weft("conform", "view.hutn", "--viewpoints", "listing", "--junit", "junit", "--junit-version", 4)
    verdicts = java.junit(weft.folder / "junit/TestListing.java", [weft.folder / "a.jar"], ".").values()
    assert ("failed", "not checked: this viewpoint does not check forbid 'java.sql'") in verdicts


def test_alternatives_in_a_path(weft):
    weft.write("src/net/a.c", "#include <sys/socket.h>\n")
    weft.write("src/ui/b.c", "")
    weft.write("view.hutn", 'Uses { complete: true  forbid: "sys/[un|socket].h"  Module "a" { path: "[net|ui]/*.c" } }')
    assert [each["message"] for each in findings(weft, "view.hutn", "--sources", "src")] == [
        "the view forbids 'sys/[un|socket].h': net/a.c includes sys/socket.h"
    ]
    (found,) = findings(weft, "view.hutn", "--sources", "src", "--forbid", "sys/[un|socket.h")
    assert found["category"] == "ill-formed"
