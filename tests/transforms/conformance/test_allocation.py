"""The files that install, implementation and work-assignment views are checked against."""

import json
import re
import subprocess

import pytest
from support.faults.edits import pack, view
from support.java import findings, write_archive

ALL_OWNED = 'WorkAssignment { off: "owner" Team "all" {} Module "m" { path: "**" assignedTo: Team "all" } }'
FILES = ["a.js", "docs/a.md", "docs/deep/b.js", "src/docs/c.md", "src/logs", "src/a b.txt", "build/logs/x/y.txt"]


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "pattern", ["*.js", "docs/", "/docs", "logs/", "**/logs", "src/*.txt", "a\\ b.txt", "build/**/y.txt"]
)
def test_codeowners_patterns_match_as_in_git(weft, java, pattern):
    for name in FILES:
        weft.write(f"tree/{name}", "")
    weft.write("tree/.gitignore", pattern + "\n")
    subprocess.run(["git", "init", "-q", weft.folder / "tree"], check=True)
    matched = subprocess.run(["git", "check-ignore", *FILES], cwd=weft.folder / "tree", capture_output=True, text=True)
    (weft.folder / "tree/.gitignore").unlink()
    weft.write("tree/.github/CODEOWNERS", f"\ufeff# owners\r\n* @all\r\n{pattern}\t@Team # why\r\n".encode())
    modules = [f'Module {name} {{ path: {name}  assignedTo: Team "all" }}' for name in map(json.dumps, FILES)]
    weft.write("view.hutn", 'WorkAssignment { off: "owner"  Team "all" {} %s }' % " ".join(modules))
    found = [each["key"][each["key"].index("@") :] for each in findings(weft, "view.hutn", "--root", "tree")]
    assert found == [f"@team {name}" for name in matched.stdout.splitlines()]
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    verdicts = java.junit(weft.folder / "junit/TestWorkAssignment.java", [], weft.folder / "tree").values()
    assert [verdict for verdict, _ in verdicts].count("failed") == len(found)


@pytest.mark.unsanitized
def test_an_archive_is_an_install_tree(weft, java):
    store = write_archive(weft.folder / "store.jar", {"shop/store/Store.class": "", "shop/web/Lost.class": ""})
    write_archive(weft.folder / "app.war", {"WEB-INF/classes/shop/web/Page.class": "", "WEB-INF/lib/store.jar": store})
    weft.write(
        "view.hutn",
        """Install { location: "app.war"  complete: true
          Component "web" { package: "shop.web" }  Component "store" { package: "shop.store" }
          Folder "WEB-INF" { contents: Folder "classes" { components: Component "web" },
                                       Archive "lib/store.jar" { components: Component "store" } } }""",
    )
    (found,) = findings(weft, "view.hutn")
    assert found["message"] == "shop.web.Lost, of Component 'web', does not belong in WEB-INF/lib/store.jar"
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    verdicts = java.junit(weft.folder / "junit/TestInstall.java", [], weft.folder)
    assert [name for name, (verdict, _) in verdicts.items() if verdict != "passed"] == ["testWebIsOnlyWhereItBelongs"]


def messages(weft, *arguments):
    return [each["message"] for each in findings(weft, "view.hutn", *arguments)]


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "rules",
    [
        {".": "# docs\nlogs/\n*.m[a-d]  \n!/docs/*.md"},
        {".": "/docs\n!docs/a.md\nbuild/**"},
        {".": "*.js\nsrc/**\n!src/docs/", "docs": "!deep/*.js\n/a.md"},
        {".": "*\n!*/\n!*.txt"},
    ],
)
def test_the_files_that_git_ignores_need_no_owner(weft, java, rules):
    for name in FILES:
        weft.write(f"tree/{name}", "")
    for folder, text in rules.items():
        weft.write(f"tree/{folder}/.gitignore", text)
    weft.write("tree/CODEOWNERS", "* @team")
    subprocess.run(["git", "init", "-q", weft.folder / "tree"], check=True)
    subprocess.run(["git", "add", "--force", "docs/deep/b.js"], cwd=weft.folder / "tree", check=True)
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-per-directory=.gitignore"]
    versioned = sorted(subprocess.check_output(listing, cwd=weft.folder / "tree", text=True).splitlines())
    weft.write("view.hutn", ALL_OWNED)
    assert sorted(messages(weft, "--root", "tree")) == [f"@team also owns {name}, of Module 'm'" for name in versioned]
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    verdicts = java.junit(weft.folder / "junit/TestWorkAssignment.java", [], weft.folder / "tree")
    assert re.findall(r"@team owns ([\w/. ]+)", verdicts["testMHasNoOtherOwner"][1]) == versioned


HOSTS = {
    "GitHub anchors at an inner slash": (".github", "src/docs/ @team\ndeep/b.js @team", "src/docs/c.md"),
    "GitLab anchors only at the start": (".gitlab", "deep/b.js @team", "docs/deep/b.js"),
    "GitLab needs a slash after a folder": (".gitlab", "/docs @team\nlogs @team", "src/logs"),
    "a star stops at subfolders": (".github", "docs/* @team", "docs/a.md"),
    "two stars go on at GitHub": (".github", "/docs/** @team", "docs/a.md docs/deep/b.js"),
    "two stars stop at GitLab": (".gitlab", "/docs/** @team", "docs/a.md"),
    "letter case counts": (".github", "/Docs/ @team", ""),
    "GitHub has no ranges": (".github", "*.[jt]s @team", ""),
    "GitLab has ranges": (".gitlab", "/[a-c].[!t]s @team", "a.js"),
    "GitHub skips a line with a bad owner": (".github", "/a.js @team\n/a.js @all team", "a.js"),
    "GitHub has no exclusions": (".github", "/a.js @team\n!/a.js", "a.js"),
    "an exclusion lasts": (".", "*.js @team\n!/docs/\n/docs/deep/ @team", "a.js"),
    "GitHub has no sections": (".github", "[Web] @team\n/a.js", ""),
    "sections add up": (".", "^[Web][2] @team\n/a.js\n[Rest]\n* @all", "a.js"),
    "sections of one name are one": (".", "[Web]\n*.js @team\n[WEB]\n/a.js @all", "docs/deep/b.js"),
    "GitHub has comments in a line": (".github", "/a.js @all # not @team", ""),
    "GitLab reads them": (".gitlab", "/a.js @all # not @team", "a.js"),
}


@pytest.mark.unsanitized
@pytest.mark.parametrize("folder, rules, owned", HOSTS.values(), ids=HOSTS)
def test_codeowners_as_each_host_reads_it(weft, java, folder, rules, owned):
    for name in FILES:
        weft.write(f"tree/{name}", "")
    weft.write(f"tree/{folder}/CODEOWNERS", f"* @all\n{rules}\n")
    weft.write("view.hutn", ALL_OWNED)
    assert messages(weft, "--root", "tree") == [f"@team also owns {name}, of Module 'm'" for name in owned.split()]
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    verdicts = java.junit(weft.folder / "junit/TestWorkAssignment.java", [], weft.folder / "tree")
    assert re.findall(r"@team owns ([\w/.]+)", verdicts["testMHasNoOtherOwner"][1]) == owned.split()


def test_the_host_can_be_stated(weft):
    weft.write("web/a.js", "")
    weft.write("CODEOWNERS", "/web @a\n")
    text = 'WorkAssignment { %s Team "a" {} Module "m" { path: "web" assignedTo: Team "a" } }'
    weft.write("view.hutn", text % "")
    assert messages(weft) == []
    weft.write("view.hutn", text % 'host: "GitLab"')
    assert messages(weft) == ["@a does not own web/a.js, of Module 'm'"]


SLIPS = [
    ("work-assignment", '"@shop/frontend"', '"@shop/fronted"', "did you mean '@shop/frontend'?"),
    ("work-assignment", '"@shop/frontend"', '"shop/frontend"', "is no handle; did you mean '@shop/frontend'?"),
    ("work-assignment", "{", '{ codeowners: "CODEOWNER"', "did you mean 'CODEOWNERS'?"),
    ("work-assignment", "{", '{ host: "gitlba"', "did you mean 'gitlab'?"),
    ("work-assignment", "{", '{ exclude: "web/index.htm"', "did you mean 'web/index.html'?"),
    ("work-assignment", 'path: "store"', 'path: "stoer"', "did you mean 'store'?"),
    ("work-assignment", 'path: "store"', "", "Module 'store' has no mapping"),
    ("work-assignment", 'path: "store"', 'path: "store" external: true', "external"),
    ("implementation", 'folder: "store"', 'folder: "stoer"', "did you mean 'store'?"),
    ("implementation", 'folder: "store"', 'folder: ""', "has no folder"),
    ("implementation", '"shop.store"', '"shop.stoer"', "did you mean 'shop.store'?"),
    ("implementation", "build.gradle", "build.gradel", "did you mean 'build.gradle'?"),
    ("implementation", "{", '{ forbid: "java.sql"', "forbid"),
    ("install", '"dist"', '"dost"', "did you mean 'dist'?"),
    ("install", '"shop.conf"', '"shop.cnof"', "did you mean 'shop.conf'?"),
    ("install", '"web-*.jar"', '"wbe-*.jar"', "did you mean 'web-*.jar'?"),
    ("install", '"shop.web"', '"shop.wbe"', "did you mean 'shop.web'?"),
    ("data-model", "{", '{ entityAnnotation: "..Entitty"', "did you mean '..Entity'?"),
    ("data-model", "{", '{ entityAnnotation: "@Entity"', "is no annotation pattern"),
    ("data-model", '"String"', '"Strign"', "did you mean 'String'?"),
    ("data-model", '"String"', '"List<String"', "is no Java type"),
    ("data-model", '"total"', '"totla"', "did you mean 'total'?"),
    ("generalization", '"shop.Cash"', '"shop.Cahs"', "did you mean 'shop.Cash'?"),
]


@pytest.mark.parametrize("viewpoint, old, new, complaint", SLIPS, ids=[f"{row[0]} {row[2]}" for row in SLIPS])
def test_a_slip_in_a_view_fails_whatever_the_baseline(weft, example, viewpoint, old, new, complaint):
    example(viewpoint)
    if viewpoint == "install":
        install(weft)
    view(old, new)(weft.folder)
    code = ["--classes", "classes"] if viewpoint in ("data-model", "generalization") else []
    result = weft("conform", "view.hutn", *code, status=None)
    assert result.returncode != 0 and complaint in result.stdout + result.stderr
    if "no mapping" not in complaint and "'String'" not in complaint:
        assert weft("conform", "view.hutn", *code, "--baseline", "b.txt", "--create-baseline", status=None).returncode


def install(weft):
    for name in ("web", "store"):
        pack(weft.folder, f"dist/lib/{name}-1.0.jar", f"shop/{name}/*")
    weft.write("dist/shop.conf", "")


def accept(weft, *arguments):
    weft("conform", "view.hutn", *arguments, "--baseline", "accepted.txt", "--create-baseline")
    return [*arguments, "--baseline", "accepted.txt"]


def test_a_baseline_accepts_only_the_files_that_had_another_owner(weft, example):
    example("work-assignment")
    weft.write("CODEOWNERS", "* @shop/platform\n/web/ @shop/frontend @guest\n")
    arguments = accept(weft)
    weft.write("web/new.html", "")
    assert messages(weft, *arguments) == ["@guest also owns web/new.html, of Module 'web'"]
    weft.write("accepted.txt", "# weft baseline, format 1\nwork-assignment/other-owner web @guest\n")
    assert messages(weft, *arguments) == []


def test_a_baseline_accepts_only_the_stray_copy_that_there_was(weft, example):
    example("implementation")
    weft.write("web/Cache.java", "package shop.store;")
    arguments = accept(weft)
    weft.write("web/old/Cache.java", "package shop.store;")
    assert [each["file"] for each in findings(weft, "view.hutn", *arguments)] == ["web/old/Cache.java"]


def test_a_baseline_accepts_a_missing_folder_for_the_files_that_there_were(weft, example):
    example("implementation")
    view('folder: "store"', 'folder: "persistence"')(weft.folder)
    arguments = accept(weft)
    weft.write("web/Cache.java", "package shop.store;")
    assert [each["rule"] for each in findings(weft, "view.hutn", *arguments)] == ["implementation/folder"]


def test_a_file_of_the_view_is_no_slip_for_another(weft):
    weft.write("dist/app.conf", "")
    weft.write(
        "view.hutn",
        """Install { location: "dist"  Component "app" {}
          File "app.conf" { components: Component "app" }  File "api.conf" {} }""",
    )
    assert messages(weft) == ["File 'api.conf' is missing: there is no dist/api.conf"]
    assert messages(weft, *accept(weft)) == []


def test_a_baseline_follows_a_misplaced_class_to_a_new_version_but_to_no_other_archive(weft, example):
    example("install")
    install(weft)
    view("complete: true", "")(weft.folder)
    pack(weft.folder, "dist/lib/web-1.0.jar", "shop/*/*")
    arguments = accept(weft)
    (weft.folder / "dist/lib/web-1.0.jar").rename(weft.folder / "dist/lib/web-1.1.jar")
    assert messages(weft, *arguments) == []
    pack(weft.folder, "dist/tools.jar", "shop/store/*")
    assert [each["rule"] for each in findings(weft, "view.hutn", *arguments)] == ["install/misplaced-class"]


@pytest.mark.unsanitized
def test_a_script_needs_no_pattern_and_an_archive_no_known_extension(weft, java):
    weft.write("dist/run.sh", "")
    write_archive(weft.folder / "dist/web.aar", {"shop/web/Page.class": ""})
    weft.write(
        "view.hutn",
        """Install { location: "dist"  Component "launcher" {}  Component "web" { package: "shop.web" }
          File "run.sh" { components: Component "launcher" }  Archive "web.aar" { components: Component "web" } }""",
    )
    assert messages(weft) == []
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    verdicts = java.junit(weft.folder / "junit/TestInstall.java", [], weft.folder)
    assert {verdict for verdict, _ in verdicts.values()} == {"passed"}


def test_exclusions_that_may_match_nothing(weft, example):
    example("implementation")
    weft.write(".gitignore", "target/\n")
    weft.write("old/a/A.java", "")
    view("{", '{ exclude: "**/target", "old", "old/a"')(weft.folder)
    assert messages(weft, "--exclude", "shop.generated") == []


@pytest.mark.parametrize(
    "viewpoint, old, new, entry",
    [
        ("work-assignment", "@shop/frontend", "@shop/design", "owner web @shop/design"),
        ("implementation", "build.gradle", "pom.xml", "build-file web"),
        ("implementation", 'folder: "store"', 'folder: "persistence"', "folder store"),
        ("work-assignment", "{", '{ codeowners: "meta/OWNERS"', "codeowners"),
        ("deployment", "Component", 'Component "cache" {} Component', "service cache"),
        ("deployment", "Component", 'Component "web2" {} Component', "service web2"),
        ("deployment", '"compose.yaml"', '"compose.yaml", "live.yaml"', "descriptor live.yaml"),
        ("data-model", "Attribute", 'Attribute "coupon" {}, Attribute', "attribute party/coupon"),
    ],
)
def test_a_baseline_of_format_1_still_accepts_what_is_yet_to_come(weft, example, viewpoint, old, new, entry):
    example(viewpoint)
    view(old, new)(weft.folder)
    weft.write("accepted.txt", f"{viewpoint}/{entry}\nwork-assignment/other-owner web @shop/frontend\n")
    code = ["--classes", "classes"] if viewpoint == "data-model" else []
    assert messages(weft, *code) != []
    assert messages(weft, *code, "--baseline", "accepted.txt") == []
