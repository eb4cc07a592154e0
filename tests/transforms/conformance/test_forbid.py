"""What `forbid`, `exclude`, annotations and `external` mean. The generated JUnit tests give the same verdicts."""

import re
import shutil
from pathlib import Path

import pytest
from support.java import failures, files_under, findings, verdicts, write_archive, write_classes

pytestmark = pytest.mark.unsanitized

RUNTIME = "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) "
LIBRARY = {
    "org.frame.Component": RUNTIME + "public @interface Component {}",
    "org.frame.Controller": RUNTIME + "@Component public @interface Controller {}",
    "org.frame.RestController": RUNTIME + "@Controller public @interface RestController {}",
    "org.frame.Repository": RUNTIME + "@Component public @interface Repository {}",
    "org.frame.Inject": RUNTIME + "public @interface Inject {}",
    "org.frame.stores.Disk": "public class Disk { public void setName() {} public void getName() {} }",
    "javax.annotation.Immutable": "public @interface Immutable {}",
    "javax.persistence.Entity": RUNTIME + "public @interface Entity {}",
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
        for folder in ("src", "all", "classes"):
            shutil.rmtree(weft.folder / folder, ignore_errors=True)
        write_classes(weft, {**LIBRARY, **classes})
        java.build(weft.folder / "src", weft.folder / "all")
        shutil.copytree(weft.folder / "all/shop", weft.folder / "classes/shop")
        jar = weft.folder / "lib.jar"
        write_archive(jar, files_under(weft.folder / "all", "[oj]*/**/*"))
        weft.write("view.hutn", view)
        found = findings(weft, "view.hutn", "--classes", "classes", *(["--classpath", jar] if library else []))
        if junit:
            assert failed_rules(failed_tests(weft, java, [jar] if library else [])) == broken_rules(found)
        return [each["message"] for each in found]

    return run


def broken_rules(found):
    violated = {each["rule"] for each in found if each["category"] != "not-checked"}
    return violated or ({"not checked"} if found else set())


def failed_tests(weft, java, libraries):
    return list(failures(verdicts(weft, java, weft.read("view.hutn"), "classes", libraries=libraries)).values())


def failed_rules(messages):
    assert all(message.startswith(("[", "not checked")) for message in messages), messages
    violated = {message[1:].partition("]")[0] for message in messages if message.startswith("[")}
    return violated or ({"not checked"} if messages else set())


def quoted(patterns):
    return ", ".join(f'"{pattern}"' for pattern in patterns)


def forbidding(*patterns, more=""):
    return f'Uses {{ forbid: {quoted(patterns)} {more} Module "all" {{ package: "shop" }} }}'


def way_out(pattern):
    return f' (waive: "{pattern}" keeps it)'


def user(body):
    return {"shop.A": f"public class A {{ void m(java.io.IOException e) throws Exception {{ {body} }} }}"}


# A pattern, code that breaks it, and code that does not.
MEMBERS = [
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
    ("java.lang.Error.new", "throw new Error();", "class Own extends Error { Own() { super(); } }"),
    ("java.lang.Error()", "class Own extends Error { Own() { throw new Error(); } }", "e.getCause();"),
    ("@org.frame.Inject", "class In { @org.frame.Inject int x; }", "class In { @org.frame.Beta int x; }"),
    ("@..Component", "@org.frame.RestController class In {}", "@org.frame.Inject class In {}"),
    ("@..Deprecated", "Thread.currentThread().stop();", "class In { @Deprecated void old() { old(); } }"),
    ("java.[sql|net]..", 'java.sql.Date.valueOf("");', "new java.util.Date();"),
]


def test_members_and_annotations_are_forbidden(weft, java, check):
    classes, modules = {}, []
    for number, (pattern, *bodies) in enumerate(MEMBERS):
        for name, body in zip((f"bad{number}", f"good{number}"), bodies):
            classes[f"shop.{name}.A"] = user(body)["shop.A"]
            modules.append(f'Module "{name}" {{ package: "shop.{name}"  forbid: "{pattern}" }}')
    expected = sorted(f"Module 'bad{number}' forbids '{row[0]}'" for number, row in enumerate(MEMBERS))
    native = check(classes, "Uses { %s }" % "\n".join(modules), library=True, junit=False)
    assert sorted(re.match("Module '.*?' forbids '.*?'", message)[0] for message in native) == expected
    generated = failed_tests(weft, java, ["lib.jar"])
    assert sorted(re.search(r"Module '(\w+)'", message)[1] for message in generated) == sorted(
        f"bad{number}" for number in range(len(MEMBERS))
    )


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


def test_a_member_from_a_forbidden_supertype_that_was_not_given(weft, check):
    direct = {**PERSISTING, "shop.db.Em": "public interface Em extends javax.persistence.EntityManager {}"}
    assert check(direct, WEB_FORBIDS % ("", "javax.persistence")) == [
        "Module 'web' forbids 'javax.persistence', which covers javax.persistence.EntityManager: "
        "shop.web.P.m calls shop.db.Em.persist"
    ]
    weft("conform", "view.hutn", "--classes", "classes", "--baseline", "accepted", "--create-baseline")
    weft("conform", "view.hutn", "--classes", "classes", "--baseline", "accepted")


def test_a_package_or_class_needs_no_library(check):
    classes = {
        "shop.db.Em": PERSISTING["shop.db.Em"],
        "shop.db.Lost": "public class Lost extends org.frame.collect.Oops {}",
        "shop.web.P": "class P { void m(shop.db.Em e, shop.db.Lost l) { e.persist(l.getMessage()); } }",
    }
    guards = ["org.frame", "org.orm.Query", "javax.persistence", "java.sql", "java.util.Date", "org.orm.Other.persist"]
    assert check(classes, f'Uses {{ Module "web" {{ package: "shop.web"  forbid: {quoted(guards)} }} }}') == []


def test_a_class_that_was_not_given_may_inherit_a_forbidden_member(check):
    tracing, pattern = user("new org.frame.collect.Oops().printStackTrace();"), "java.lang.Throwable.printStackTrace"
    assert check(tracing, forbidding(pattern)) == [
        "shop.A.m calls org.frame.collect.Oops.printStackTrace, and org.frame.collect.Oops may have that member from "
        f"""the forbidden '{pattern}'; give its library with --classpath; waive: "{pattern}" leaves it unchecked"""
    ]
    assert check(tracing, forbidding(pattern, more='waive: "org.frame"')) == []
    (message,) = check(tracing, forbidding(pattern), library=True)
    assert message.startswith("the view forbids")


def test_the_annotations_of_classes_that_were_not_given_are_unknown(check):
    classes = user("org.frame.collect.Bag.of(); new org.frame.stores.Disk();")
    classes["shop.Old"] = "@javax.annotation.Immutable public @interface Old {}"
    assert check(classes, forbidding("@org.frame.Beta")) == [
        "shop.A depends on org.frame.collect.Bag, which may carry the forbidden '@org.frame.Beta'; so may "
        'org.frame.stores.Disk; give their libraries with --classpath; waive: "annotations" leaves it unchecked'
    ]
    assert check(classes, forbidding("@org.frame.Beta", more='waive: "org.frame"')) == []
    assert check(classes, forbidding("@org.frame.Beta", more='waive: "annotations"')) == []
    assert check(classes, forbidding("@shop.Old")) == []


def test_a_type_alias_of_kotlin_is_no_missing_class(weft, java):
    shutil.copytree(Path(__file__).with_name("compiled") / "kotlin/classes", weft.folder / "classes")
    weft.write("view.hutn", forbidding("@java.lang.Deprecated", more='waive: "kotlin"'))
    assert findings(weft, "view.hutn", "--classes", "classes") == []
    assert failed_tests(weft, java, []) == []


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


MISTAKES = [
    ("shop.wbe", "; did you mean 'shop.web'?"),
    ("..wbe..", "; did you mean '..web..'?"),
    ("shpo.web", "; did you mean 'shop.web'?"),
    ("..Web..", "; did you mean '..web..'?"),
    ("..*Servcie", "; did you mean '..*Service'?"),
    ("..stores..", "; did you mean '..store..'?"),
    ("..[web|stores]..", " with 'stores'; did you mean 'store'?"),
    ("..getTime", "; did you mean '..*#getTime'?"),
    ("org.frame.collect.*.take", "; did you mean 'org.frame.collect.*#take'?"),
    ("org.orm.Date", "; did you mean 'java.sql.Date', or '..Date'?"),
    ("javax.sql.Date", "; did you mean 'java.sql.Date', or '..Date'?"),
    (
        "java.lang.System.exit(long)",
        ": java.lang.System has no such member; did you mean 'exit(int)'?",
    ),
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
]


def test_a_mistyped_forbid_is_an_error(weft, java, check):
    patterns = [pattern for pattern, _ in MISTAKES]
    view = 'Uses { %%s Module "core" { package: "shop.core"  forbid: %s } }' % quoted(patterns)
    assert sorted(check(SHOP, view % "", library=True, junit=False)) == sorted(
        f"forbid '{pattern}' of Module 'core' matches nothing{complaint}{way_out(pattern)}"
        for pattern, complaint in MISTAKES
    )
    (message,) = failed_tests(weft, java, ["lib.jar"])
    alternatives = {"shop.[store|cor]": "shop.cor", "java.lang.System.[gc|otu]": "java.lang.System.otu"}
    alternatives["..[web|stores].."] = "..stores.."
    assert message.endswith("<[%s]>" % ", ".join(alternatives.get(pattern, pattern) for pattern in patterns))
    assert check(SHOP, view % f"waive: {quoted(patterns)}", library=True) == []


def test_a_wrong_name_before_a_package_of_the_code(check):
    classes = {"shop.acme.app.store.Disk": "public class Disk {}"}
    assert check(classes, forbidding("shop.app.store", "org.acme.app.store", "org.store")) == [
        "forbid 'shop.app.store' matches nothing; did you mean 'shop.acme.app.store', or 'shop..app.store'?"
        + way_out("shop.app.store"),
        "forbid 'org.acme.app.store' matches nothing; did you mean 'shop.acme.app.store', or '*.acme.app.store'?"
        + way_out("org.acme.app.store"),
    ]


def test_a_slip_in_a_member_of_a_class_that_was_not_given(check):
    classes, disk = user("new org.frame.stores.Disk().getName();"), "org.frame.stores.Disk"
    assert check(classes, forbidding(f"{disk}.getname")) == [
        f"forbid '{disk}.getname' matches nothing: the code uses no such member of {disk}; "
        f"did you mean '{disk}.getName'?" + way_out(f"{disk}.getname")
    ]
    assert check(classes, forbidding(f"{disk}.setName", f"{disk}.format", "org.frame.stores.*.legacy")) == []


def test_a_guard_may_match_nothing(check):
    guards = ["org.apache.log4j", "java.awt", "javax.swing..", "sun.misc.Unsafe", "org.frame.collect", "..legacy.."]
    guards += ["org.frames2", "lombok", "@lombok.Data", "org.other.Log.debug", "shop.[store|gone]", "..*Impl"]
    guards += ["javafx", "..dao..", "..cents", "org.orm.Query", "..price..", "..*Store"]
    view = f'Uses {{ Module "core" {{ package: "shop.core"  forbid: {quoted(guards)} }} }}'
    assert check({**SHOP, "shop.dto.Row": "class Row { javax.sql.RowSet rows; }"}, view, library=True) == []


def test_an_element_that_lost_its_code_is_told_where_it_went(check):
    view = """Uses { exclude: "shop.store"  Module "a" { class: "shop.web.*" }
      Module "b" { package: "shop.web", "shop.store" } }"""
    assert check(SHOP, view) == [
        "Module 'b' has no code for package 'shop.web': shop.web.Page belongs to Module 'a'",
        "Module 'b' has no code for package 'shop.store': shop.store.OrderService is excluded",
    ]


def test_a_mistyped_exclusion_or_alternative_is_an_error(check):
    view = 'Decomposition { %s Module "all" { package: "%s" } }'
    assert check(SHOP, view % ('exclude: "..wbe.."', "shop")) == [
        "exclude '..wbe..' matches nothing; did you mean '..web..'?" + way_out("..wbe..")
    ]
    assert check(SHOP, view % ('exclude: "shop.[web|cor]"', "shop.[store|Core]")) == [
        "package 'shop.[store|Core]' of Module 'all' matches nothing with 'Core'; did you mean 'core'?"
        + way_out("shop.[store|Core]"),
        "exclude 'shop.[web|cor]' matches nothing with 'cor'; did you mean 'core'?" + way_out("shop.[web|cor]"),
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
    expected = [] if complaint is None else [f"forbid '{pattern}' matches nothing{complaint}{way_out(pattern)}"]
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


def test_annotations_that_were_not_given_make_one_finding(check):
    classes = {**STEREOTYPED, "shop.C": "@javax.annotation.Immutable @javax.persistence.Entity class C {}"}
    view = BY_ANNOTATION.replace("org.frame.", "..")
    assert check({**classes, "shop.D": "@org.frame.Inject class D {}"}, view % "") == [
        "@org.frame.RestController, on shop.B, may stand for '..Controller' of Module 'web'; so may org.frame.Inject; "
        'give their libraries with --classpath; waive: "annotations" leaves it unchecked'
    ]
    assert check(classes, view % 'waive: "annotations"') == []
    assert check(classes, view % 'waive: "org.frame"') == []
    assert check({**classes, "shop.B": "class B {}"}, view % 'waive: "annotations"', library=True) == []


def test_meta_annotations_in_forbid_and_exclude(check):
    classes = {**STEREOTYPED, "shop.web.P": "class P { shop.Repo repo; }"}
    assert check(classes, WEB_FORBIDS % ("", "@..Controller"), library=True) == []
    assert check(classes, WEB_FORBIDS % ("", "@..Component"), library=True) == [
        "Module 'web' forbids '@..Component': shop.web.P.repo is of type shop.Repo"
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


def test_a_baseline_of_format_1_accepts_inherited_members_with_the_direct_uses(weft, check):
    check({"shop.A": "class A extends java.util.Date { long m() { return getTime(); } }"}, forbidding("java.util.Date"))
    weft.write("accepted", "uses/forbidden shop.A -> java.util.Date\n")
    result = weft("conform", "view.hutn", "--classes", "classes", "--baseline", "accepted")
    assert "no errors" in result.stderr and "accepted" in result.stderr
