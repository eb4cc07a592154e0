"""What `forbid`, `exclude`, annotations and `external` mean. The generated JUnit tests give the same verdicts."""

import shutil
from pathlib import Path

import pytest
from support.java import files_under, findings, write_archive, write_classes

RUNTIME = "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) "
LIBRARY = {
    "org.frame.Component": RUNTIME + "public @interface Component {}",
    "org.frame.Controller": RUNTIME + "@Component public @interface Controller {}",
    "org.frame.RestController": RUNTIME + "@Controller public @interface RestController {}",
    "org.frame.Repository": RUNTIME + "@Component public @interface Repository {}",
    "org.frame.Beta": "public @interface Beta {}",
    "org.frame.collect.Bag": "@org.frame.Beta public class Bag { public static Bag of() { return null; } }",
    "org.frame.collect.Box": "public class Box { @org.frame.Beta public void peek() {} public void take() {} }",
    "org.frame.collect.Oops": "public class Oops extends Exception {}",
    "javax.persistence.EntityManager": "public interface EntityManager { void persist(Object entity); }",
    "org.orm.Session": "public interface Session extends javax.persistence.EntityManager {}",
}
SHOP = {
    "shop.web.Page": "public class Page { shop.core.Price price; }",
    "shop.core.Price": "public class Price { java.sql.Date day; public int cents() { return 0; } }",
    "shop.store.OrderService": "public class OrderService { Object show() { return new shop.web.Page(); } }",
}


@pytest.fixture
def check(weft, java):
    """Compiles classes beside the library, and gives the messages of the errors against a view, if JUnit agrees."""

    def run(classes, view, library=False, junit=True):
        for folder in ("src", "all", "classes", "junit"):
            shutil.rmtree(weft.folder / folder, ignore_errors=True)
        write_classes(weft, {**LIBRARY, **classes})
        java.build(weft.folder / "src", weft.folder / "all")
        shutil.copytree(weft.folder / "all/shop", weft.folder / "classes/shop")
        jar = weft.folder / "lib.jar"
        write_archive(jar, files_under(weft.folder / "all", "[oj]*/**/*"))
        weft.write("view.hutn", view)
        found = findings(weft, "view.hutn", "--classes", "classes", *(["--classpath", jar] if library else []))
        if junit:
            assert failing_tests(weft, java, [jar] if library else []) == verdicts(found)
        return [each["message"] for each in found]

    return run


def verdicts(found):
    violated = {each["rule"] for each in found if each["category"] != "not-checked"}
    return violated or ({"not checked"} if found else set())


def failing_tests(weft, java, libraries):
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    (source,) = (weft.folder / "junit").iterdir()
    results = java.junit(source, [weft.folder / "classes"], weft.folder, libraries).values()
    messages = [message for verdict, message in results if verdict == "failed"]
    assert all(message.startswith(("[", "not checked")) for message in messages), messages
    violated = {message[1:].partition("]")[0] for message in messages if message.startswith("[")}
    return violated or ({"not checked"} if messages else set())


def quoted(patterns):
    return ", ".join(f'"{pattern}"' for pattern in patterns)


def forbidding(*patterns, more=""):
    return f'Uses {{ forbid: {quoted(patterns)} {more} Module "all" {{ package: "shop" }} }}'


def user(body):
    return {"shop.A": f"public class A {{ void m(java.io.IOException e) throws Exception {{ {body} }} }}"}


@pytest.mark.parametrize(
    "pattern, body, harmless",
    [
        ("java.lang.System.out", "System.out.println();", "System.err.println();"),
        ("java.lang.System#exit", "java.util.function.IntConsumer f = System::exit;", "System.gc();"),
        ("java.lang.System.exit()", "System.exit(1);", "System.gc();"),
        ("..System.[out|err]", "System.err.println();", "System.in.read();"),
        ("java.lang.System.set*", "System.setIn(null);", "System.getenv();"),
        ("java.util.Date.new", "new java.util.Date();", "java.util.Date.from(null);"),
        ("java.util.Date#<init>(long)", "new java.util.Date(1L);", "new java.util.Date();"),
        ("java.util.Date()", "new java.util.Date() {};", "new java.sql.Date(1L);"),
        ("java.lang.String.getBytes(java.lang.String)", '"".getBytes("");', '"".getBytes();'),
        ("java.lang.Throwable.printStackTrace", "e.printStackTrace();", "e.getMessage();"),
        ("java.io.IOException.printStackTrace", "e.printStackTrace();", "new Error().printStackTrace();"),
        ("java.lang.Throwable", "e.getMessage();", "e.hashCode();"),
        ("java.util.Collection.clear", "new java.util.ArrayList<A>().clear();", "new java.util.BitSet().clear();"),
        ("java.lang.Comparable.compareTo", '"".compareTo("");', '"".compareToIgnoreCase("");'),
        ("@java.lang.Deprecated", "new java.util.Observable();", "new java.util.Date();"),
        ("@java.lang.Deprecated", "new java.util.Date().getYear();", "new java.util.Date().getTime();"),
        ("@org.frame.Beta", "org.frame.collect.Bag.of();", "new org.frame.collect.Box();"),
        ("@..Beta", "new org.frame.collect.Box().peek();", "new org.frame.collect.Box().take();"),
        ("java.[sql|net]..", 'java.sql.Date.valueOf("");', "new java.util.Date();"),
    ],
)
def test_members_and_annotations_are_forbidden(check, pattern, body, harmless):
    (message,) = check(user(body), forbidding(pattern), library=True)
    assert message.startswith(f"the view forbids '{pattern}'")
    assert check(user(harmless), forbidding(pattern), library=True) == []


def test_each_forbidden_member_has_its_finding(check):
    assert check(user("System.out.println(); System.exit(1);"), forbidding("..System.out", "..System.exit")) == [
        "the view forbids '..System.out': shop.A.m reads java.lang.System.out",
        "the view forbids '..System.exit': shop.A.m calls java.lang.System.exit",
    ]


def test_a_constant_cannot_be_followed(weft, check):
    assert check(user("e.getCause();"), forbidding("java.lang.Integer.MAX_VALUE")) == []
    (found,) = findings(weft, "view.hutn", "--classes", "classes", severity="unchecked")
    assert "may name a constant" in found["message"]


PERSISTING = {
    "shop.db.Em": "public interface Em extends org.orm.Session { javax.persistence.EntityManager plain(); }",
    "shop.web.P": "public class P { void m(shop.db.Em e) { e.persist(this); } }",
}
WEB_FORBIDS = 'Uses { %s Module "web" { package: "shop.web"  forbid: "%s" } }'


@pytest.mark.parametrize("pattern", ["javax.persistence", "..EntityManager", "javax.persistence.EntityManager.persist"])
def test_an_inherited_member_is_followed_to_its_declaration(check, pattern):
    covers = "which covers javax.persistence.EntityManager"
    assert check(PERSISTING, WEB_FORBIDS % ("", pattern), library=True) == [
        f"Module 'web' forbids '{pattern}', {covers}: shop.web.P.m calls shop.db.Em.persist"
    ]


def test_a_member_that_the_class_itself_inherits(check):
    classes = {
        "shop.db.Base": "public abstract class Base implements org.orm.Session {}",
        "shop.web.P": "public abstract class P extends shop.db.Base { void m() { persist(this); } }",
    }
    (message,) = check(classes, WEB_FORBIDS % ("", "javax.persistence"), library=True)
    assert message.endswith("shop.web.P.m calls shop.web.P.persist")


def test_a_supertype_that_was_not_given_matters_only_if_it_could_hide_the_member(check):
    (message,) = check(PERSISTING, WEB_FORBIDS % ("", "javax.persistence"))
    assert "org.orm.Session" in message and "--classpath" in message
    assert check(PERSISTING, WEB_FORBIDS % ('waive: "org.orm.Session"', "javax.persistence")) == []
    direct = {**PERSISTING, "shop.db.Em": "public interface Em extends javax.persistence.EntityManager {}"}
    (message,) = check(direct, WEB_FORBIDS % ("", "javax.persistence"))
    assert "javax.persistence.EntityManager may have that member" in message
    for pattern in ("java.sql", "javax.servlet", "org.apache.log4j", "java.lang.System.exit"):
        assert check(PERSISTING, WEB_FORBIDS % ("", pattern)) == []
    tracing, view = user("new org.frame.collect.Oops().printStackTrace();"), forbidding("..Throwable.printStackTrace")
    (message,) = check(tracing, forbidding("java.lang.Throwable.printStackTrace"))
    assert "org.frame.collect.Oops" in message and "--classpath" in message
    (message,) = check(tracing, view, library=True)
    assert message.startswith("the view forbids")


def test_the_annotations_of_a_class_that_was_not_given_are_unknown(check):
    classes = {**user("org.frame.collect.Bag.of();"), "shop.Old": "public @interface Old {}"}
    (message,) = check(classes, forbidding("@org.frame.Beta"))
    assert "the annotations of org.frame.collect.Bag are unknown" in message
    assert check(classes, forbidding("@org.frame.Beta", more='waive: "org.frame"')) == []
    assert check(classes, forbidding("@shop.Old")) == []


def test_a_type_alias_of_kotlin_is_no_missing_class(weft, java):
    shutil.copytree(Path(__file__).with_name("compiled") / "kotlin/classes", weft.folder / "classes")
    weft.write("view.hutn", forbidding("@java.lang.Deprecated", more='waive: "kotlin", "org.jetbrains"'))
    assert findings(weft, "view.hutn", "--classes", "classes") == []
    assert failing_tests(weft, java, []) == set()


INTERNALS = {
    "shop.orders.internal.Calc": "public class Calc { Sum sum; shop.orders.internal.deep.Row row; %s }",
    "shop.orders.internal.Sum": "public class Sum { class Part { Sum whole; } }",
    "shop.orders.internal.deep.Row": "public class Row { shop.orders.internal.Sum sum; }",
    "shop.billing.internal.Tax": "public class Tax {}",
}


@pytest.mark.parametrize(
    "pattern, expected",
    [("shop.*.internal", ["Tax"]), ("..internal..", ["Tax"]), ("shop", ["Tax"]), ("..[Calc|Sum]", ["Sum", "Sum"])],
)
def test_only_uses_within_the_same_match_are_exempt(check, pattern, expected):
    classes = {name: text.replace("%s", "shop.billing.internal.Tax tax;") for name, text in INTERNALS.items()}
    view = f'Decomposition {{ Module "orders" {{ package: "shop.orders"  forbid: "{pattern}" }} }}'
    assert [message.rpartition(".")[2] for message in check(classes, view)] == expected


@pytest.mark.parametrize(
    "pattern, complaint",
    [
        ("shop.wbe", "; did you mean 'shop.web'?"),
        ("..wbe..", "; did you mean '..web..'?"),
        ("shpo.web", "; did you mean 'shop.web'?"),
        ("..Web..", "; did you mean '..web..'?"),
        ("..*Servcie", "; did you mean '..*Service'?"),
        ("shop.gone", ""),
        ("web", "; did you mean 'shop.web', or '..web'?"),
        ("shop.[gone|cor]", "; did you mean 'shop.core'?"),
        ("shop.[store|cor]", " with 'cor'; did you mean 'core'?"),
        ("shop.core.Price.cnets", ": shop.core.Price has no such member; did you mean 'shop.core.Price.cents'?"),
        ("java.lang.System.otu", ": java.lang.System has no such member; did you mean 'java.lang.System.out'?"),
        ("java.lang.System.[gc|otu]", " with 'otu'; did you mean 'out'?"),
        ("org.frame.collect.Box.open", ": org.frame.collect.Box has no such member"),
        ("java.sqll", ": the JDK has nothing of that name; did you mean 'java.sql'?"),
        ("jva.sql", "; did you mean 'java.sql'?"),
        ("java.util.Vectro", ": the JDK has nothing of that name; did you mean 'java.util.Vector'?"),
        ("javax.persistance", "; did you mean 'javax.persistence'?"),
        ("System.out", "; did you mean '..System.out'?"),
        ("Logger4j", ": a class goes by its full name, or by .. and its own"),
        ("stdio.h", ": it names files, and no --sources are given"),
        ("@java.lang.SuppressWarnings", ": java.lang.SuppressWarnings is no annotation that class files keep"),
        ("@shop.web.Page", ": shop.web.Page is no annotation that class files keep"),
    ],
)
def test_a_mistyped_forbid_is_an_error(check, pattern, complaint):
    view = 'Uses { %s Module "core" { package: "shop.core"  forbid: "%s" } }'
    assert check(SHOP, view % ("", pattern), library=True) == [
        f"forbid '{pattern}' of Module 'core' matches nothing{complaint}"
    ]
    assert check(SHOP, view % (f'waive: "{pattern}"', pattern), library=True, junit=pattern == "shop.gone") == []


def test_a_guard_may_match_nothing(check):
    guards = ["org.apache.log4j", "java.awt", "javax.swing..", "sun.misc.Unsafe", "org.frame.collect", "..legacy.."]
    guards += ["org.frames2", "lombok", "@lombok.Data", "org.other.Log.debug", "shop.[store|gone]", "..*Impl"]
    view = f'Uses {{ Module "core" {{ package: "shop.core"  forbid: {quoted(guards)} }} }}'
    assert check(SHOP, view, library=True) == []


def test_a_mistyped_exclusion_or_alternative_is_an_error(check):
    view = 'Decomposition { %s Module "all" { package: "%s" } }'
    assert check(SHOP, view % ('exclude: "..wbe.."', "shop")) == [
        "exclude '..wbe..' matches nothing; did you mean '..web..'?"
    ]
    assert check(SHOP, view % ('exclude: "shop.[web|cor]"', "shop.[store|Core]")) == [
        "package 'shop.[store|Core]' of Module 'all' matches nothing with 'Core'; did you mean 'core'?",
        "exclude 'shop.[web|cor]' matches nothing with 'cor'; did you mean 'core'?",
    ]
    assert check(SHOP, view % ('exclude: "shop.[web|gen]", "shop.later"  waive: "shop.later"', "shop.[core|x]")) == []


@pytest.mark.parametrize(
    "pattern, complaint",
    [
        ("net/sokcet.h", "; did you mean 'net/socket.h'?"),
        ("net/tls", ""),
        ("socket.h", "; did you mean '**/socket.h'?"),
        ("src/net", "; did you mean 'net'?"),
        ("stdoi.h", "; did you mean 'stdio.h'?"),
        ("java.sql", ": it names Java code, and no --classes are given"),
        ("@..Generated", ": it names Java code, and no --classes are given"),
        ("curl openssl", ': it can only be the name of a file, since write several as "a", "b"'),
        ("strings.h", None),
        ("openssl/*.h", None),
    ],
)
def test_a_mistyped_forbid_of_files(weft, pattern, complaint):
    weft.write("src/net/socket.h", "#include <stdio.h>\n#include <string.h>\n")
    weft.write("view.hutn", f'Uses {{ forbid: "{pattern}"  Module "net" {{ path: "net" }} }}')
    expected = [] if complaint is None else [f"forbid '{pattern}' matches nothing{complaint}"]
    assert [each["message"] for each in findings(weft, "view.hutn", "--sources", "src")] == expected


STEREOTYPED = {
    "shop.A": "@org.frame.Controller public class A {}",
    "shop.B": "@org.frame.RestController public class B { Object m() { return new Repo(); } }",
    "shop.Repo": "@org.frame.Repository public class Repo {}",
}
BY_ANNOTATION = """Uses { %s Module "web" { annotation: "org.frame.Controller" }
  Module "repo" { annotation: "org.frame.Repository" } }"""


def test_an_annotation_counts_through_meta_annotations(check):
    assert check(STEREOTYPED, BY_ANNOTATION % "", library=True) == [
        "Module 'web' may not use Module 'repo': shop.B.m creates shop.Repo"
    ]
    (message,) = check(STEREOTYPED, BY_ANNOTATION % "")
    assert message.startswith("@org.frame.RestController, on shop.B, may stand for 'org.frame.Controller'")
    assert check(STEREOTYPED, BY_ANNOTATION % 'waive: "org.frame.RestController"') == []


def test_meta_annotations_in_forbid_and_exclude(check):
    assert check(STEREOTYPED, forbidding("@..Controller"), library=True) == []
    assert check(STEREOTYPED, forbidding("@..Component"), library=True) == [
        "the view forbids '@..Component': shop.B.m creates shop.Repo"
    ]
    assert check(STEREOTYPED, forbidding("shop.Repo", more='exclude: "@..Controller"'), library=True) == []


def test_the_nearer_annotation_wins_and_cycles_end(check):
    classes = {
        "shop.Ping": "@Pong public @interface Ping {}",
        "shop.Pong": "@Ping public @interface Pong {}",
        "shop.Loud": "@Ping public @interface Loud {}",
        "shop.Kept": "@java.lang.annotation.Inherited public @interface Kept {}",
        "shop.A": "@Ping public class A { B b; }",
        "shop.B": "@Pong public class B {}",
        "shop.Base": "@Kept @Loud public class Base {}",
        "shop.Sub": "public class Sub extends Base { A a; }",
    }
    view = """Uses { exclude: "shop.P?ng", "shop.Kept", "shop.Loud"
      Module "ping" { annotation: "shop.Ping" } Module "pong" { annotation: "shop.Pong" }
      Module "kept" { annotation: "shop.Kept" } }"""
    assert [message for message in check(classes, view) if "annotated" not in message] == [
        "Module 'ping' may not use Module 'pong' (cycle ping -> pong -> ping): shop.A.b is of type shop.B",
        "Module 'kept' may not use Module 'ping': shop.Sub.a is of type shop.A",
    ]


def test_an_annotation_type_is_not_claimed_through_meta_annotations(check):
    classes = {"shop.Api": "@org.frame.RestController public @interface Api {}", "shop.A": "@Api public class A {}"}
    view = 'Uses { complete: true  Module "web" { annotation: "..Controller" } }'
    assert check(classes, view, library=True) == ["no element claims shop.Api"]


def test_external_hides_no_judged_code(check):
    view = """Layered { Layer "web" { package: "shop.web"  allowedToUse: Layer "rest" }
      Layer "rest" { package: %s  external: true } }"""
    (message,) = check(SHOP, view % '"shop.store"')
    assert message.startswith("Layer 'rest' is external, but has code that is judged: shop.store.OrderService;")
    assert check({"shop.web.Page": "class Page { java.io.File file; }"}, view % '"*"') == []


def test_a_library_inside_the_archive_is_external(weft, check):
    check(user("org.frame.collect.Bag.of();"), forbidding("java.sql"), junit=False)
    classes = {"WEB-INF/classes/" + name: data for name, data in files_under(weft.folder / "classes").items()}
    write_archive(weft.folder / "a.war", {**classes, "WEB-INF/lib/lib.jar": (weft.folder / "lib.jar").read_bytes()})
    view = 'Uses { Module "a" { package: "shop" uses: Module "b" } Module "b" { package: "org.frame" external: true } }'
    weft.write("view.hutn", view)
    assert findings(weft, "view.hutn", "--classes", "a.war") == []


def test_the_forbid_of_an_external_element_is_not_checked(check):
    view = """Uses { Module "core" { package: "shop.core"  uses: Module "sql" }
      Module "sql" { package: "java.sql"  external: true  forbid: "java.io" } }"""
    (message,) = check(SHOP, view)
    assert message.startswith("Module 'sql' is external, so its code is not judged by forbid 'java.io'")
