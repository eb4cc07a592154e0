"""The places that classes come from, and those that are corrupt or too large."""

import random
import struct
import zipfile
from pathlib import Path

import pytest
from support.java import files_under, findings, write_archive, write_classes

PAGE = "shop/web/Page.class"


@pytest.fixture
def classes(weft, example):
    example("uses")
    return files_under(weft.folder / "classes")


def prefixed(prefix, entries):
    return {prefix + name: content for name, content in entries.items()}


def test_every_container_gives_the_same_dependencies(weft, classes):
    expected = weft("deps", "classes").stdout
    jar = write_archive(weft.folder / "lib/plain.jar", classes)
    write_archive(weft.folder / "stored.zip", classes, zipfile.ZIP_STORED)
    write_archive(weft.folder / "app.war", prefixed("WEB-INF/classes/", classes))
    write_archive(weft.folder / "boot.jar", {"BOOT-INF/lib/core.jar": jar}, zipfile.ZIP_STORED)
    write_archive(weft.folder / "mac.jar", {**classes, "__MACOSX/shop/._Page.class": b"resource fork"})
    weft.write("launcher.jar", b"#!/bin/sh\nexec java -jar $0\n" + jar)
    write_archive(weft.folder / "unnamed/outer", {"inner.rar": jar, "empty": b"", "short": b"PK"})
    for path in [
        "unnamed",
        "lib",
        "lib/*",
        "stored.zip",
        "app.war",
        "boot.jar",
        "mac.jar",
        "launcher.jar",
        "classes:app.war",
    ]:
        assert weft("deps", path).stdout == expected, path


@pytest.mark.parametrize("version", [45, 52, 69, 99])
def test_any_version_is_read(weft, classes, version):
    weft.write("Page.class", classes[PAGE][:4] + struct.pack(">HH", 3, version) + classes[PAGE][8:])
    assert "shop.web.Page\tshop.orders.Orders\n" in weft("deps", "Page.class").stdout


def test_multi_release_jar(weft, java, classes):
    write_classes(weft, {"shop.web.Page": "public class Page { java.sql.Date day; }"}, "next")
    java.build(weft.folder / "next", weft.folder / "21")
    versioned = prefixed("META-INF/versions/21/", files_under(weft.folder / "21"))
    manifest = "Manifest-Version: 1.0\r\nmulti-release: TRUE\r\n\r\n"
    write_archive(weft.folder / "a.jar", {**classes, **versioned, "META-INF/MANIFEST.MF": manifest})

    def uses(*options):
        listed = weft("deps", "a.jar", "--from", "shop.web", *options).stdout
        return "shop.orders" in listed, "java.sql" in listed

    assert [uses(), uses("--release", 17), uses("--release", 21)] == [(True, True), (True, False), (False, True)]


@pytest.mark.parametrize("manifest", [None, "Multi-Release: false\n", "A: b\n\nName: c\nMulti-Release: true\n"])
def test_only_its_manifest_makes_a_jar_multi_release(weft, java, classes, manifest):
    write_classes(weft, {"shop.web.Page": "public class Page { java.sql.Date day; }"}, "next")
    java.build(weft.folder / "next", weft.folder / "11")
    versioned = prefixed("META-INF/versions/11/", files_under(weft.folder / "11"))
    write_archive(
        weft.folder / "a.jar", {**classes, **versioned, **({"META-INF/MANIFEST.MF": manifest} if manifest else {})}
    )
    for options in [(), ("--release", 17)]:
        result = weft("deps", "a.jar", *options)
        assert result.stdout == weft("deps", "classes").stdout
        assert result.stderr.startswith("a.jar: warning: its manifest does not say 'Multi-Release: true'")


@pytest.mark.parametrize("content, cause", [(b"", "it is empty"), (b"just text", "it is no ZIP archive")])
def test_a_resource_that_is_only_named_like_a_jar_is_passed_over(weft, classes, content, cause):
    expected = weft("deps", "classes").stdout
    inner = write_archive(weft.folder / "a.jar", {**classes, "testdata/b.jar": content})
    write_archive(weft.folder / "a.war", {"WEB-INF/lib/a.jar": inner})
    weft.write("classes/testdata/b.jar", content)
    for path, place in [("a.jar", "a.jar!"), ("a.war", "a.war!/WEB-INF/lib/a.jar!"), ("classes", "classes")]:
        result = weft("deps", path)
        assert result.stdout == expected
        assert result.stderr == f"{place}/testdata/b.jar: warning: {cause}, and is passed over\n"


def test_a_jar_where_code_is_expected_must_be_one(weft, classes):
    pointer = b"version https://git-lfs.github.com/spec/v1"
    write_archive(weft.folder / "a.war", {**prefixed("WEB-INF/classes/", classes), "WEB-INF/lib/b.jar": pointer})
    write_archive(weft.folder / "a.ear", {"a.jar": write_archive(weft.folder / "lib/a.jar", classes), "b.jar": pointer})
    weft.write("lib/b.jar", pointer)
    for path in ["a.war", "a.ear", "lib", "lib/b.jar"]:
        assert "b.jar: error: not a ZIP archive" in weft("deps", path, status=2).stderr


def test_libraries_in_a_boot_jar_are_not_judged(weft, java, classes):
    write_classes(weft, {"vendor.Tool": "public class Tool {}"}, "vendor")
    java.build(weft.folder / "vendor", weft.folder / "tool")
    library = write_archive(weft.folder / "tool.jar", files_under(weft.folder / "tool"))
    write_archive(weft.folder / "app.jar", {**prefixed("BOOT-INF/classes/", classes), "BOOT-INF/lib/tool.jar": library})
    assert findings(weft, "view.hutn", "--classes", "app.jar") == []
    assert [each["rule"] for each in findings(weft, "view.hutn", "--classes", "classes:tool.jar")] == ["uses/unclaimed"]


def test_module_info_registers_a_provider(weft, java, example):
    example("service-oriented")
    (weft.folder / "classes/META-INF/services/shop.api.Payments").unlink()
    (weft.folder / "src/META-INF/services/shop.api.Payments").unlink()
    weft.write("src/module-info.java", "module shop { provides shop.api.Payments with shop.bank.Bank; }")
    java.build(weft.folder / "src", weft.folder / "classes")
    assert findings(weft, "view.hutn", "--classes", "classes") == []
    assert "module-info\tshop.bank.Bank\n" in weft("deps", "classes").stdout
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    verdicts = java.junit(weft.folder / "junit/TestServiceOriented.java", [weft.folder / "classes"], weft.folder)
    assert verdicts["testBankIsRegisteredForPayments"] == ("passed", "")


@pytest.mark.parametrize(
    "damage, cause",
    [
        (lambda data: b"", "it is empty"),
        (lambda data: b"<html>" + data, "it does not start as a class file does"),
        (lambda data: data[:-9], "it is cut short"),
        (lambda data: data + b"\0", "it has bytes past its end"),
        (lambda data: data[:10] + b"\x63" + data[11:], "its constant pool has an entry of no known kind"),
    ],
)
def test_a_corrupt_class_is_named(weft, classes, damage, cause):
    inner = write_archive(weft.folder / "inner.jar", {**classes, PAGE: damage(classes[PAGE])})
    write_archive(weft.folder / "outer.war", {"WEB-INF/lib/inner.jar": inner})
    result = weft("conform", "view.hutn", "--classes", "outer.war", status=2)
    assert result.stderr == f"outer.war!/WEB-INF/lib/inner.jar!/{PAGE}: error: corrupt class file: {cause}\n"


def test_a_corrupt_archive_is_named(weft, classes):
    jar = write_archive(weft.folder / "a.jar", classes, zipfile.ZIP_STORED)
    weft.write("a.jar", jar.replace(b"Page.java", b"Rage.java"))
    assert (
        weft("deps", "a.jar", status=2).stderr
        == f"a.jar!/{PAGE}: error: corrupt archive entry: its checksum is wrong\n"
    )
    write_archive(weft.folder / "b.jar", {"lib/cut.jar": jar[: len(jar) // 2]})
    assert weft("deps", "b.jar", status=2).stderr.startswith("b.jar!/lib/cut.jar: error: not a ZIP archive")


def test_archives_past_a_limit_are_refused(weft, classes):
    write_archive(weft.folder / "big.jar", {"Big.class": bytes(65 << 20)})
    assert "big.jar!/Big.class: error: the entry unpacks to 68157440 bytes" in weft("deps", "big.jar", status=2).stderr
    result = weft("deps", "big.jar", "--max-unpacked", 8, status=2)
    assert result.stderr == "big.jar!/Big.class: error: with this entry the archive unpacks past the limit of 8 MiB\n"
    nested = write_archive(weft.folder / "deep.jar", classes)
    for _ in range(5):
        nested = write_archive(weft.folder / "deep.jar", {"in.jar": nested})
    assert "in.jar: error: archives nest past the limit of 4 levels" in weft("deps", "deep.jar", status=2).stderr


def test_an_entry_that_understates_its_size_is_refused(weft):
    jar = write_archive(weft.folder / "a.jar", {"A.class": bytes(70001)})
    weft.write("a.jar", jar.replace(struct.pack("<I", 70001), struct.pack("<I", 100)))
    assert "a.jar!/A.class: error: corrupt archive entry: it does not unpack" in weft("deps", "a.jar", status=2).stderr


def test_no_damage_crashes_the_reader(weft, java, shared):
    java.build(shared / "cases/dependency-kinds/src", weft.folder / "classes", "-g")
    originals, generator = list(files_under(weft.folder / "classes").values()), random.Random(1)
    originals += files_under(Path(__file__).with_name("compiled"), "**/*.class").values()
    for number in range(1500):
        data = bytearray(generator.choice(originals))
        for _ in range(generator.randint(1, 3)):
            data[generator.randrange(len(data))] = generator.choice([0, 1, 255, generator.randrange(256)])
        weft.write(f"damaged/{number}.class", bytes(data))
    result = weft.script(
        """
        local refused = 0
        for _, name in ipairs(weft.list_folder("damaged")) do
          local is_read, message = weft.try(function()
            local path = require("weft.bytecode").open({ "damaged/" .. name }, { summarise = true })
            return path:targets(1), path:uses(1), path:declarations(1), path:header(1)
          end)
          assert(is_read or message:find(name .. ": error: corrupt class file: ", 1, true), message)
          refused = refused + (is_read and 0 or 1)
        end
        return { execute = function() print(refused) return 0 end }
        """,
        "--unconfined",
    )
    assert 500 < int(result.stdout) < 1500


@pytest.mark.parametrize(
    "path, cause", [("src", "it holds no classes; has it been compiled?"), ("gone", "cannot read it: No such file")]
)
def test_an_input_without_classes_fails(weft, classes, path, cause):
    assert weft("conform", "view.hutn", "--classes", f"classes:{path}", status=2).stderr.startswith(
        f"{path}: error: {cause}"
    )
