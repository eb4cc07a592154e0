"""Which of the jars inside a Boot jar, a war or an ear are the application's, and so are judged."""

import subprocess

import pytest
from support.java import JUNIT4, QUICK, files_under, findings, write_archive, write_classes

pytestmark = pytest.mark.unsanitized

USES_SQL = "public class A { java.sql.Date day; }"
PACKAGES = """com.acme.app com.acme.report com.other.json org.springframework.boot.loader org.springframework.core
    org.springframework.samples.clinic org.springframework.samples.vets com.other.app""".split()


@pytest.fixture
def pack(weft, java):
    """Gives the entries of a package, each of which has one class that uses java.sql."""
    write_classes(weft, {f"{package}.A": USES_SQL for package in PACKAGES})
    java.build(weft.folder / "src", weft.folder / "classes")

    def entries(package, prefix=""):
        found = files_under(weft.folder / "classes", package.replace(".", "/") + "/*")
        return {prefix + name: content for name, content in found.items()}

    return entries


@pytest.fixture
def jar(weft, pack):
    return lambda package, prefix="": write_archive(weft.folder / "inner.zip", pack(package, prefix))


@pytest.fixture
def judged(weft, java):
    """Gives the packages that the check judges, which the generated tests must agree on."""

    def named_in(messages):
        return {package for package in PACKAGES for message in messages if f"{package}.A" in message}

    def packages(archive, claimed="com.acme.app"):
        module = f'Module "app" {{ package: "{claimed}" }}' if claimed else ""
        weft.write("view.hutn", f'Uses {{ complete: false  forbid: "java.sql"  {module} }}')
        native = named_in([each["message"] for each in findings(weft, "view.hutn", "--classes", archive, status=1)])
        weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
        verdicts = java.junit(weft.folder / "junit/TestUses.java", [weft.folder / archive], weft.folder)
        assert named_in([message for _, message in verdicts.values()]) == native
        return native

    return packages


def listed(weft, archive, *options):
    return {row.split(".A\t")[0] for row in weft("deps", archive, *options).stdout.splitlines()}


OWN = {"com.acme.app", "com.acme.report"}


@pytest.mark.parametrize("name, root", [("app.jar", "BOOT-INF"), ("app.war", "WEB-INF"), ("unpacked", "BOOT-INF")])
def test_a_nested_jar_of_the_application_is_judged(weft, judged, pack, jar, name, root):
    entries = {
        **pack("org.springframework.boot.loader"),
        **pack("com.acme.app", f"{root}/classes/"),
        f"{root}/lib/report.jar": jar("com.acme.report"),
        f"{root}/lib/json.jar": jar("com.other.json"),
        f"{root}/lib/core.jar": jar("org.springframework.core"),
    }
    if name == "unpacked":
        for path, content in entries.items():
            weft.write(f"{name}/{path}", content)
    else:
        write_archive(weft.folder / name, entries)
    assert judged(name) == listed(weft, name) == OWN
    assert listed(weft, name, "--from", "com.other") == {"com.other.json"}
    recovered = weft("conform", "--recover", "uses", "--classes", name).stdout
    assert {package for package in PACKAGES if f'"{package}"' in recovered} == OWN


def test_an_unclaimed_nested_jar_of_the_application_is_unclaimed(weft, pack, jar):
    write_archive(
        weft.folder / "app.jar",
        {**pack("com.acme.app", "BOOT-INF/classes/"), "BOOT-INF/lib/report.jar": jar("com.acme.report")},
    )
    weft.write("view.hutn", 'Uses { complete: true  Module "app" { package: "com.acme.app" } }')
    assert [each["rule"] for each in findings(weft, "view.hutn", "--classes", "app.jar")] == ["uses/unclaimed"]


def test_projects_under_one_foundation_are_foreign_to_each_other(weft, judged, pack, jar):
    clinic, vets = "org.springframework.samples.clinic", "org.springframework.samples.vets"
    libraries = {"BOOT-INF/lib/vets.jar": jar(vets), "BOOT-INF/lib/core.jar": jar("org.springframework.core")}
    write_archive(weft.folder / "app.jar", {**pack(clinic, "BOOT-INF/classes/"), **libraries})
    assert judged("app.jar", clinic) == {clinic, vets}


@pytest.mark.parametrize("layout", ["war", "ejb", "descriptor"])
def test_the_modules_of_an_ear_tell_what_the_application_is(weft, judged, jar, layout):
    descriptor = "<application><module><ejb> app.jar </ejb></module><!-- <ejb>json.jar</ejb> --></application>"
    entries = {
        "war": {"app.war": jar("com.acme.app", "WEB-INF/classes/"), "lib/json.jar": jar("com.other.json")},
        "ejb": {"app.jar": jar("com.acme.app"), "lib/json.jar": jar("com.other.json")},
        "descriptor": {
            "app.jar": jar("com.acme.app"),
            "json.jar": jar("com.other.json"),
            "META-INF/application.xml": descriptor,
        },
    }[layout]
    write_archive(weft.folder / "app.ear", {**entries, "lib/report.jar": jar("com.acme.report")})
    assert judged("app.ear") == listed(weft, "app.ear") == OWN


def test_among_nothing_but_jars_the_view_tells_what_the_application_is(weft, judged, jar):
    names = ["com.acme.app", "com.acme.report", "com.other.json"]
    write_archive(weft.folder / "app.war", {f"WEB-INF/lib/{name}.jar": jar(name) for name in names})
    assert judged("app.war") == OWN
    assert listed(weft, "app.war") == set(names)
    assert judged("app.war", claimed=None) == set(names)


def test_a_pattern_is_checked_against_an_archive_of_nothing_but_jars(weft, jar):
    write_archive(weft.folder / "dist.zip", {"lib/app.jar": jar("com.acme.app")})
    weft.write("view.hutn", 'Uses { forbid: "com.acme.app.B" }')
    (found,) = findings(weft, "view.hutn", "--classes", "dist.zip")
    assert "matches nothing" in found["message"]


@pytest.mark.parametrize("claimed, others", [("..app", set()), ("com.other.app", {"com.other.app", "com.other.json"})])
def test_only_a_pattern_that_starts_with_a_name_claims_a_library(weft, judged, pack, jar, claimed, others):
    libraries = {f"BOOT-INF/lib/{name}.jar": jar(name) for name in ("com.other.app", "com.other.json")}
    write_archive(weft.folder / "app.jar", {**pack("com.acme.app", "BOOT-INF/classes/"), **libraries})
    assert judged("app.jar", claimed) == {"com.acme.app"} | others


def test_to_override_a_class_of_a_library_does_not_adopt_the_library(weft, judged, pack, jar):
    library = write_archive(weft.folder / "other.jar", {**pack("com.other.json"), **pack("com.other.app")})
    own = {**pack("com.acme.app", "WEB-INF/classes/"), **pack("com.other.json", "WEB-INF/classes/")}
    write_archive(weft.folder / "app.war", {**own, "WEB-INF/lib/other.jar": library})
    assert judged("app.war") == {"com.acme.app", "com.other.json"}


def test_classes_that_are_all_in_a_jar_too_still_tell_what_the_application_is(weft, judged, pack, jar):
    libraries = {f"WEB-INF/lib/{name}.jar": jar(name) for name in [*OWN, "com.other.json"]}
    write_archive(weft.folder / "app.war", {**pack("com.acme.app", "WEB-INF/classes/"), **libraries})
    assert judged("app.war", claimed=None) == OWN


@pytest.mark.parametrize("name", ["report.rar", "report.sar", "report.aar", "plugin"])
@pytest.mark.parametrize("outer", ["app.jar", "folder"])
def test_an_archive_is_opened_whatever_its_name(weft, judged, pack, jar, name, outer):
    inner = write_archive(weft.folder / "inner", {"classes.jar": jar("com.acme.report")})
    document = write_archive(weft.folder / "document", {"word/document.xml": ""})
    entries = {**pack("com.acme.app"), name: inner, "a.docx": document, "cut.zip": inner[:40]}
    write_archive(weft.folder / "app.jar", entries)
    for path, content in entries.items():
        weft.write(f"folder/{path}", content)
    assert judged(outer) == OWN
    assert weft("deps", outer).stderr.endswith("/cut.zip: warning: it is no ZIP archive, and is passed over\n")


@pytest.mark.parametrize("folder, package", [("com.acme.app", "checks"), (None, "com.acme.checks")])
def test_the_tests_judge_the_jars_of_sibling_modules_on_their_class_path(weft, java, pack, folder, package):
    weft.write("view.hutn", 'Uses { forbid: "java.sql"  Module "app" { package: "..app" } }')
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4, "--package", package)
    java.build(weft.folder / "junit", weft.folder / "test-classes", "-cp", JUNIT4)
    places = ["test-classes", "main", JUNIT4]
    for path, content in pack(folder).items() if folder else []:
        weft.write(f"main/{path}", content)
    for name in {*OWN, "com.other.app"} - {folder}:
        write_archive(weft.folder / f"{name}.jar", pack(name))
        places.append(f"{name}.jar")
    command = ["java", *QUICK, "-cp", ":".join(places), "org.junit.runner.JUnitCore", f"{package}.TestUses"]
    output = subprocess.run(command, cwd=weft.folder, capture_output=True, text=True).stdout
    assert {name for name in PACKAGES if f"{name}.A" in output} == OWN
