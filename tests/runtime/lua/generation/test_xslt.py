"""`weft xslt` and weft.xslt: results, located errors, and the confinement."""

import re

import pytest

HEAD = (
    '<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform" '
    'xmlns:exsl="http://exslt.org/common" xmlns:str="http://exslt.org/strings" extension-element-prefixes="exsl">'
)
ECORE = """<ecore:EPackage xmlns:ecore="http://www.eclipse.org/emf/2002/Ecore"
  xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" name="shop" nsURI="urn:shop">
  <eClassifiers xsi:type="ecore:EClass" name="Order" eSuperTypes="base.ecore#//Entity"/>
</ecore:EPackage>"""


def write_stylesheet(weft, body, top="", name="style/main.xsl", prolog=""):
    """The top-level elements stand on line 2, and the body of the root's template on line 4."""
    template = f'<xsl:output method="text"/><xsl:template match="/">\n{body}\n</xsl:template>'
    weft.write(name, f"{prolog}{HEAD}\n{top}\n{template}</xsl:stylesheet>".encode())


@pytest.fixture
def xslt(weft):
    weft.write("data/in.xml", "<list><item>b &amp; c</item><item>é</item></list>")

    def run(body, *options, top="", prolog="", **expected):
        write_stylesheet(weft, body, top, prolog=prolog)
        return weft("xslt", "style/main.xsl", "data/in.xml", *options, **expected)

    return run


def value(expression):
    return f'<xsl:value-of select="{expression}"/>'


def test_exslt_parameters_entities_and_messages(xslt):
    body = value("concat(str:tokenize(//item)[3], $mark, '&bang;', //item[2])") + "<xsl:message>half way</xsl:message>"
    options = ("-D", "mark='\"", "-D", "typo=1")
    result = xslt(body, *options, top='<xsl:param name="mark"/>', prolog='<!DOCTYPE x [<!ENTITY bang "!">]>')
    assert result.stdout == "c'\"!é"
    assert result.stderr == "style/main.xsl: warning: the stylesheet has no parameter 'typo'\nhalf way\n"


def test_imports_and_documents_are_in_the_depfile(weft, xslt):
    write_stylesheet(weft, value("document('../data/more.xml')"), name="style/my base.xsl")
    weft.write("data/more.xml", "<more>found</more>")
    options = ("-o", "out.txt", "--depfile", "out.d", "--allow-read", "data")
    xslt("<xsl:apply-imports/>" + value("count(document('')/*)"), *options, top='<xsl:import href="my%20base.xsl"/>')
    assert weft.read("out.txt") == "found1"
    for name in ("style/main.xsl", "style/my\\ base.xsl", "data/in.xml", "data/more.xml"):
        assert name in weft.read("out.d")


def test_several_documents_go_under_a_folder(weft, xslt):
    document = '<exsl:document href="items/{position()}.txt" method="text">' + value(".") + "</exsl:document>"
    assert xslt(f'<xsl:for-each select="//item">{document}</xsl:for-each>done', "-o", "out/").stdout == "done\n"
    assert [weft.read(f"out/items/{number}.txt") for number in (1, 2)] == ["b & c", "é"]


@pytest.mark.parametrize(
    "body, message",
    [
        (value("1 +"), r"style/main.xsl:4:1: error: .*'1 \+'"),
        (value("$absent"), r"style/main.xsl:4:1: error: .*'absent'"),
        (value("absent()"), r"style/main.xsl:4:1: error: .*absent"),
        ("<xsl:vlaue-of/>", r".*warning: unknown xsl:vlaue-of\nstyle/main.xsl:4:1: error: .*vlaue-of"),
        ("<open>", r"style/main.xsl:5:\d+: error: malformed XML"),
        ('<xsl:message terminate="yes">no good</xsl:message>', r"style/main.xsl:4:1: error: no good"),
        ('<xsl:apply-templates select="/"/>', r"style/main.xsl:\d:1: error: templates call each other too deeply"),
        (value("document('absent.xsl')"), r"style/absent.xsl: error: cannot read it"),
        (value("document('../private.xml')"), r"style/main.xsl:4:1: error: cannot read private.xml"),
        (value("document('urn:example:a')"), r"style/main.xsl:4:1: error: urn:example:a is not a local file"),
        ('<exsl:document href="../escaped.txt"><a/></exsl:document>', r"style/main.xsl:4:1: error: cannot write"),
        ('<exsl:document href="../escaped.txt" append="yes"><a/></exsl:document>', r"style/main.xsl:4:1: error: 'app"),
    ],
)
def test_a_failure_is_located_and_writes_nothing(weft, xslt, body, message):
    weft.write("private.xml", "<private/>")
    weft.write("out/first.txt", "old")
    result = xslt('<exsl:document href="first.txt"><new/></exsl:document>' + body, "-o", "out", status=2)
    assert re.fullmatch(message + ".*\n", result.stderr)
    assert weft.read("out/first.txt") == "old" and not (weft.folder / "escaped.txt").exists()


def test_a_dry_run_is_refused_and_writes_nothing(weft, xslt):
    xslt("text")
    weft("run", "style/main.xsl", "data/in.xml", "-o", "out.txt", "--list-outputs", status=2)
    assert not (weft.folder / "out.txt").exists()


def test_one_flag_lifts_the_confinement(weft, xslt):
    weft.write("private.xml", "<private>seen</private>")
    assert xslt(value("document('../private.xml')"), "--unconfined").stdout == "seen"


@pytest.mark.parametrize(
    "content, message",
    [
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "../private.txt">]><a>&e;</a>', "entity 'e' is not allowed"),
        ('<!DOCTYPE a SYSTEM "../private.dtd"><a>&e;</a>', "Entity 'e' not defined"),
        ("<a>" * 300 + "</a>" * 300, "nested deeper than XSLT's limit of 256"),
        ("<a><b>", "malformed XML"),
    ],
    ids=["entity", "dtd", "deep", "truncated"],
)
def test_bad_input_is_refused(weft, xslt, content, message):
    weft.write("private.txt", "private")
    weft.write("private.dtd", '<!ENTITY e "private">')
    weft.write("data/in.xml", content)
    assert re.match(rf"data/in.xml:1:\d+: error: .*{message}", xslt(value("."), status=2).stderr)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_input_in_any_encoding(weft, xslt, encoding):
    text = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n<a>é€</a>\r\n'
    weft.write("data/in.xml", text.encode(encoding))
    assert xslt(value(".")).stdout == "é€"


@pytest.mark.unsanitized
def test_the_time_limit_ends_a_runaway_stylesheet(weft, xslt):
    weft.write("data/in.xml", "<a>" + "<b/>" * 2000 + "</a>")
    assert "past its limit of 1 s" in xslt(value("count(//b[//b[//b[@x]]])"), "--time-limit", "1", status=2).stderr


def test_a_model_in_another_notation_is_seen_as_xmi(weft):
    weft.write("shop.emf", "package shop; class Order {} class Item {}")
    write_stylesheet(weft, value("//eClassifiers[2]/@name"))
    assert weft("xslt", "style/main.xsl", "shop.emf").stdout == "Item"


def test_from_lua_on_a_changed_model_and_on_a_file(weft):
    weft.write("data/shop.ecore", ECORE)
    write_stylesheet(weft, value("concat(//eClassifiers/@name, $n, //@eSuperTypes)"), '<xsl:param name="n"/>')
    weft.write(
        "style/job.lua",
        """
        local weft, xslt = require("weft"), require("weft.xslt")
        local model = weft.load("data/shop.ecore")
        model:root().eClassifiers[1].name = "Basket"
        print(xslt.transform("main.xsl", model, { parameters = { n = 1 } }))
        print(xslt.transform("main.xsl", model.path, { parameters = { n = true } }))
        """,
    )
    assert weft("run", "style/job.lua", "data/shop.ecore").stdout.splitlines() == [
        "Basket1base.ecore#//Entity",
        "Ordertruebase.ecore#//Entity",
    ]


def test_the_memory_limit_ends_a_runaway_stylesheet(weft, xslt):
    call = '<xsl:call-template name="grow"><xsl:with-param name="text" select="concat(., {})"/></xsl:call-template>'
    top = f'<xsl:template name="grow"><xsl:param name="text"/>{call.format("$text, $text")}</xsl:template>'
    result = xslt(call.format("."), "--memory-limit", "20", "-o", "out.txt", top=top, status=2)
    assert "more than its 20 MiB" in result.stderr and not (weft.folder / "out.txt").exists()
