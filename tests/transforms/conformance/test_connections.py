"""Clients, tiers, peers and consumers in ordinary programs. The native check and JUnit give the same verdicts."""

import re

import pytest
from support.faults.edits import pack
from support.java import JARS, findings, write_archive, write_classes

pytestmark = pytest.mark.unsanitized

SPRING = ":".join(
    f"{JARS}/{name}.jar" for name in ("spring3-web", "spring3-core", "spring3-beans", "httpclient", "httpcore")
)
# Stand-ins, which are compiled against and then left out, as a library is that is not given.
LIBRARIES = {
    "org.springframework.cloud.openfeign.FeignClient": "public @interface FeignClient {}",
    "org.springframework.data.jpa.repository.JpaRepository": "public interface JpaRepository { void flush(); }",
    "org.springframework.kafka.annotation.KafkaListener": "public @interface KafkaListener {}",
    "org.springframework.data.redis.core.RedisHash": "public @interface RedisHash {}",
    "org.apache.ibatis.annotations.Mapper": "public @interface Mapper {}",
    "retrofit2.http.GET": "public @interface GET {}",
    "jakarta.ws.rs.Path": "public @interface Path {}",
    "jakarta.ws.rs.client.ClientBuilder": "public class ClientBuilder { public static void newClient() {} }",
    "jakarta.jws.WebService": "public @interface WebService {}",
    "io.grpc.stub.AbstractBlockingStub": "public class AbstractBlockingStub {}",
    "okhttp3.OkHttpClient": "public class OkHttpClient { public void newCall() {} }",
    "okhttp3.MediaType": "public class MediaType { public static void parse() {} }",
    "vendor.sdk.Line": "public class Line { public static void dial() {} }",
}
FETCH = 'new java.net.URL("http://s").openStream();'


@pytest.fixture
def build(weft, java):
    def compile_classes(classes):
        write_classes(weft, LIBRARIES, "lib")
        write_classes(weft, classes)
        libraries = java.compiled(sorted((weft.folder / "lib").rglob("*.java")))
        java.build(weft.folder / "src", weft.folder / "classes", "-cp", f"{libraries}:{SPRING}")

    return compile_classes


@pytest.fixture
def judge(weft, java):
    """The criteria that fail, once JUnit has agreed; with `one_each`, by one failed test for each finding."""

    def both_ways(view, *places, one_each=False):
        places = [weft.folder / place for place in places or ["classes"]]
        weft.write("view.hutn", view)
        found = findings(weft, "view.hutn", *(f"--classes={place}" for place in places))
        native = [each["rule"].split("/")[1] if each["category"] != "not-checked" else "not checked" for each in found]
        weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
        (source,) = (weft.folder / "junit").iterdir()
        failures = [text for verdict, text in java.junit(source, places, weft.folder).values() if verdict == "failed"]
        assert {re.search(r"(?<=/)[\w-]+(?=\] )|not checked|$", text)[0] for text in failures} == set(native), failures
        assert not one_each or len(failures) == len(native), failures
        return native

    return both_ways


def messages(weft, *arguments, **options):
    return [each["message"] for each in findings(weft, "view.hutn", *arguments, **options)]


def doing(name, statements, members=""):
    return f"public class {name} {{ {members} void run() throws Exception {{ {statements} }} }}"


CLIENT = 'ClientServer { Client "c" { package: "c"  attachedTo: Server "s" } Server "s" { package: "s" } }'
SERVER = {"s.S": "public class S {}"}


def test_a_client_reaches_its_server_by_url(weft, build, judge):
    build({"c.C": doing("C", 'new java.net.URL("http://s/a");'), **SERVER})
    assert judge(CLIENT) == []


def test_where_addresses_lead_is_said_once(weft, build):
    build({"c.C": doing("C", FETCH), "d.D": doing("D", FETCH), **SERVER})
    weft.write("view.hutn", CLIENT.replace("{", '{ Client "d" { package: "d"  attachedTo: Server "s" }', 1))
    said = messages(weft, "--classes=classes", severity="unchecked", status=0)
    assert said == ["which server an address leads to is known only at run time"]


HELPERS = {
    "u.Util": f"""public class Util {{
        public static void trim() {{}}
        public static void fetch() {{ Runnable later = () -> {{ try {{ {FETCH} }} catch (Exception e) {{}} }}; }} }}""",
    "u.Gateway": "public interface Gateway { void ask() throws Exception; }",
    "u.HttpGateway": f"""public class HttpGateway implements Gateway {{
        public void ask() throws Exception {{ {FETCH} }} }}""",
    "u.Feigned": "@org.springframework.cloud.openfeign.FeignClient public interface Feigned { void ask(); }",
    "u.Fitted": "public interface Fitted { @retrofit2.http.GET void ask(); }",
    "u.Distant": "public interface Distant extends java.rmi.Remote { void ask(); }",
    "u.Stub": "public class Stub extends io.grpc.stub.AbstractBlockingStub { public void ask() {} }",
    "u.Shared": "public interface Shared { void ask(); }",
    "u.Orders": "public interface Orders extends org.springframework.data.jpa.repository.JpaRepository {}",
    "s.S": "public class S implements u.Shared { public void ask() {} }",
}
CALLING_OUT = [
    "java.net.http.HttpClient.newHttpClient();",
    'new java.net.Socket("s", 1);',
    "((java.net.URL) null).openStream();",
    'java.net.URI.create("http://s").toURL();',
    'getClass().getResource("a"); java.net.URI.create("http://s").toURL().openStream();',
    'java.net.URL url = new java.net.URL("http://s"); url.getHost(); url.openConnection();',
    'java.rmi.Naming.lookup("s");',
    'new org.springframework.web.client.RestTemplate().delete("s");',
    "org.apache.http.impl.client.HttpClients.createDefault();",
    "jakarta.ws.rs.client.ClientBuilder.newClient();",
    "new okhttp3.OkHttpClient().newCall();",
    "u.Util.fetch();",
    *(f"((u.{name}) null).ask();" for name in ("Gateway", "Feigned", "Fitted", "Distant", "Stub", "Shared")),
]
STAYING_IN = [
    "",
    'getClass().getResource("a").getPath();',
    'getClass().getResource("a").openStream();',
    'ClassLoader.getSystemResource("a").openConnection().getInputStream();',
    'new java.io.File("a").toURI().toURL().openStream();',
    'java.nio.file.Paths.get("a").toUri().toURL();',
    'new java.net.URL("http://s").getHost();',
    "new org.springframework.web.client.RestTemplate();",
    'java.sql.DriverManager.getConnection("a");',
    'java.net.URLEncoder.encode("a", "UTF-8"); java.net.URI.create("a");',
    "okhttp3.MediaType.parse(); okhttp3.OkHttpClient unused = null;",
    'throw new org.springframework.web.client.RestClientException("a");',
    "u.Util.trim();",
    "new s.S[0].clone();",
    "Object unused = u.Feigned.class;",
    "vendor.sdk.Line.dial();",
]


def test_means_of_calling_out(weft, build, judge):
    bodies = CALLING_OUT + STAYING_IN
    build({**HELPERS, **{f"c{number}.C": doing("C", body) for number, body in enumerate(bodies)}})

    def view(numbers):
        clients = "".join(f'Client "c{n}" {{ package: "c{n}"  attachedTo: Server "s" }}\n' for n in numbers)
        return f'ClientServer {{ Server "s" {{ package: "s" }}\n{clients} }}'

    assert judge(view(range(len(CALLING_OUT)))) == []
    assert judge(view(range(len(CALLING_OUT), len(bodies))), one_each=True) == ["call"] * len(STAYING_IN)


def test_a_view_adds_its_own_means(weft, build, judge):
    build({"c.C": doing("C", "vendor.sdk.Line.dial();"), **SERVER})
    assert judge(CLIENT.replace("{", '{ callsOutWith: "vendor.sdk"', 1)) == []
    assert sorted(judge(CLIENT.replace("{", '{ callsOutWith: "vendor.skd"', 1))) == ["call", "means"]
    assert "did you mean 'vendor.sdk'?" in "".join(messages(weft, "--classes=classes"))


def test_the_server_s_own_calls_are_not_the_client_s(build, judge):
    build({"c.C": doing("C", "new s.S();"), "s.S": doing("S", FETCH)})
    assert judge(CLIENT) == ["call"]


def test_a_getter_of_what_a_service_passes_is_no_request(build, judge):
    build(
        {
            "c.C": doing("C", "new s.api.Price().cents();"),
            "s.api.Price": "public class Price { public void cents() {} }",
            "s.api.Quotes": "public interface Quotes { Price quote(); }",
            "s.S": "public class S { s.api.Quotes quotes = () -> null; }",
        }
    )
    assert judge(
        CLIENT.replace('package: "s"', 'package: "s"  services: Service "q" { package: "s.api"  operations: "quote" }')
    ) == ["call"]


def test_people_browsers_and_databases_need_no_mapping(build, judge):
    build({**HELPERS, "c.C": doing("C", "orders.flush();", "u.Orders orders;")})
    view = """ClientServer { Person "clerk" { attachedTo: Server "c" }  Browser "page" { attachedTo: Server "c" }
      Server "c" { package: "c"  attachedTo: Database "sales" }  Database "sales" {} }"""
    assert judge(view) == []


QUERY = 'java.sql.DriverManager.getConnection("a");'
STORES = {
    "u.Util": f"""public class Util {{
        public void trim() {{}}
        public void load() throws Exception {{ open(); }}
        void open() throws Exception {{ {QUERY} load(); }}
        public static void later() {{ java.util.concurrent.Callable<?> it = () -> {{ {QUERY} return 1; }}; }}
        public static void inside() {{ new Object() {{ void call() throws Exception {{ {QUERY} }} }}; }}
        public static void ask() throws Exception {{ new s.S().run(); }} }}""",
    "u.Heir": "public class Heir extends Util {}",
    "u.Store": "public interface Store { void load() throws Exception; }",
    "u.SqlStore": f"public class SqlStore implements Store {{ public void load() throws Exception {{ {QUERY} }} }}",
    "u.Cache": "public interface Cache { void load() throws Exception; }",
    "u.SqlCache": "public class SqlCache extends Util implements Cache {}",
    "u.MapCache": "public class MapCache implements Cache { public void load() {} }",
    "s.S": f"public class S {{ public void run() throws Exception {{ {QUERY} }} }}",
}
QUERYING = ["new u.Util().load();", "new u.Heir().load();", "u.Util.later();", "u.Util.inside();", "store.load();"]
NOT_QUERYING = ["new u.Util().trim();", "u.Util.ask();", "cache.load();", "new u.Util[0].clone();"]


def test_a_client_answers_for_the_queries_that_its_helpers_are_sure_to_make(weft, build, judge):
    bodies = QUERYING + NOT_QUERYING
    fields = "u.Store store; u.Cache cache;"
    build({**STORES, **{f"c{number}.C": doing("C", body + FETCH, fields) for number, body in enumerate(bodies)}})
    clients = "".join(f'Client "c{n}" {{ package: "c{n}"  attachedTo: Server "s" }}\n' for n in range(len(bodies)))
    view = f'ClientServer {{ {clients} Server "s" {{ package: "s"  attachedTo: Database "db" }} Database "db" {{}} }}'
    assert judge(view, one_each=True) == ["database-access"] * len(QUERYING)
    said = messages(weft, "--classes=classes")
    assert [re.search("'(.*)'", message)[1] for message in said] == [f"c{n}" for n in range(len(QUERYING))]
    assert said[0] == (
        "Client 'c0' is connected to no database, but its helper u.Util.open calls"
        " java.sql.DriverManager.getConnection: c0.C.run calls u.Util.load"
    )


TIERS = """MultiTier {
  Tier "front" { package: "c"  communicatesWith: Tier "back" }
  Tier "back" { package: "s" }
}"""


def test_tiers_communicate_over_http(build, judge):
    build({"c.C": doing("C", FETCH), **SERVER})
    assert judge(TIERS.replace('"s"', '"s"  remote: true')) == []
    assert judge(TIERS.replace('"s"', '"s"  communicatesWith: Tier "front"')) == []


def test_the_outer_tiers_need_no_mapping(build, judge):
    build({"s.S": doing("S", 'java.sql.DriverManager.getConnection("a");')})
    view = """MultiTier { Browser "page" { communicatesWith: Tier "back" }  Database "sales" {}
      Tier "back" { package: "s"  communicatesWith: Database "sales", Browser "page" } }"""
    assert judge(view) == []


@pytest.mark.parametrize(
    "data, failed",
    [
        ("public interface S extends org.springframework.data.jpa.repository.JpaRepository {}", []),
        ("@org.apache.ibatis.annotations.Mapper public interface S {}", []),
        ("@org.springframework.data.redis.core.RedisHash public class S {}", ["connection"]),
    ],
)
def test_a_repository_uses_its_database_and_an_entity_does_not(build, judge, data, failed):
    build({"c.C": "@org.springframework.data.redis.core.RedisHash public class C { s.S data; }", "s.S": data})
    view = TIERS.replace('"s" }', '"s"  communicatesWith: Database "sales" }  Database "sales" {}')
    assert judge(view) == failed


def test_a_helper_may_put_the_tiers_together(build, judge):
    wiring = "public class Wiring { public static Object make() { return new d.D(); } }"
    build({"c.C": doing("C", "new s.S(); u.Wiring.make();"), "u.Wiring": wiring, "d.D": "public class D {}", **SERVER})
    assert judge(TIERS.replace("{", '{ Tier "data" { package: "d" }', 1)) == []


def test_a_remote_tier_is_known_by_its_api(build, judge):
    build(
        {
            "c.C": doing("C", "api.ask();", "s.api.Api api;"),
            "s.api.Api": "public interface Api extends java.rmi.Remote { void ask(); }",
            **SERVER,
        }
    )
    remote = TIERS.replace('"s"', '"s"  remote: true  components: Component "api" { package: "s.api"  api: true }')
    assert judge(remote) == []
    assert judge(remote.replace("api: true", "")) == ["remote"]


def test_a_skipped_tier_and_a_reversed_direction_are_named(weft, example):
    example("multi-tier")
    view = (weft.folder / "view.hutn").read_text()
    weft.write("view.hutn", view.replace("shop.api", "X").replace("shop.data", "shop.api").replace("X", "shop.data"))
    said = "\n".join(messages(weft, "--classes=classes"))
    assert "Tier 'client' may not communicate with Tier 'data' except through Tier 'server'" in said
    assert "Tier 'data' may not communicate with Tier 'server', which it only answers" in said


def test_an_archive_cannot_be_checked_in_a_folder(weft, build, judge):
    build({"c.C": doing("C", "new s.S();"), **SERVER})
    view = TIERS.replace('"s"', '"s"  archive: "back-*.jar"')
    assert judge(view) == ["not checked"]
    assert judge(view.replace("{", '{ waive: "back"', 1)) == []
    pack(weft.folder, "front.jar", "c/*")
    pack(weft.folder, "back-1.jar", "s/*")
    assert judge(view, "front.jar", "back-1.jar") == []
    assert judge(view.replace("back-*", "bak-1"), "front.jar", "back-1.jar") == ["archive"]
    assert messages(weft, "--classes=front.jar:back-1.jar")[0].endswith("did you mean 'back-1.jar'?")


def test_a_jar_belongs_to_the_archive_around_it_unless_a_tier_names_it(weft, build, judge):
    build({"c.C": doing("C", "new s.S();"), **SERVER})
    pack(weft.folder, "front.jar", "c/*")
    pack(weft.folder, "back.jar", "s/*")
    jars = {f"WEB-INF/lib/{name}": (weft.folder / name).read_bytes() for name in ("front.jar", "back.jar")}
    write_archive(weft.folder / "web.war", jars)
    view = TIERS.replace('"c"', '"c"  archive: "web.war"')
    assert judge(view, "web.war") == ["archive"]
    assert judge(view.replace('"s"', '"s"  archive: "back.jar"'), "web.war") == []


def test_allocation_needs_a_deployment_view(weft, build):
    build({"c.C": doing("C", "new s.S();"), **SERVER})
    weft.write("view.hutn", TIERS.replace('"s"', '"s"  allocatedTo: "host"'))
    assert [each["category"] for each in findings(weft, "view.hutn", "--classes=classes")] == ["not-checked"]


def test_tiers_of_c_files_communicate_over_sockets(weft):
    weft.write("src/c/main.c", '#include "../net/line.h"\n')
    weft.write("src/net/line.h", "")
    weft.write("src/net/line.c", "#include <sys/socket.h>\n")
    weft.write("src/s/serve.c", "")
    weft.write("view.hutn", TIERS.replace("package", "path"))
    assert findings(weft, "view.hutn", "--sources=src") == []
    weft.write("src/net/line.c", "#include <stdio.h>\n")
    assert [each["rule"] for each in findings(weft, "view.hutn", "--sources=src")] == ["multi-tier/connection"]


PEERS = """PeerToPeer { Protocol "p" { package: "p"  operations: "tell" }
  Peer "node" { package: "n"  protocols: Protocol "p" } }"""
PROTOCOL = {
    "p.Gossip": "public interface Gossip { void tell(); }",
    "p.Message": "public interface Message { void text(); }",
    "u.Base": "public abstract class Base implements p.Gossip { p.Gossip next; public void tell() { next.tell(); } }",
    "u.Note": "public class Note implements p.Message { public void text() {} }",
    "u.Stub": "public class Stub implements p.Gossip { public void tell() { new java.net.Socket(); } }",
}


@pytest.mark.parametrize(
    "node, failed",
    [
        ("implements p.Gossip { Node next; public void tell() { next.tell(); } }", []),
        ("implements p.Gossip { java.util.List<Node> all; public void tell() { all.forEach(Node::tell); } }", []),
        ("implements p.Gossip { public void tell() {} void greet(Node other) { other.tell(); } }", []),
        ("extends u.Base {}", []),
        ("{ p.Gossip next; p.Gossip own = () -> next.tell(); }", []),
        ("implements p.Gossip { public void tell() { this.tell(); } }", ["call"]),
        ("implements p.Gossip { p.Message last; public void tell() { last.text(); } }", ["call"]),
    ],
)
def test_instances_of_one_peer(build, judge, node, failed):
    build({**PROTOCOL, "n.Node": "public class Node " + node})
    assert judge(PEERS) == failed


def test_a_peer_needs_a_protocol(weft):
    weft.write("view.hutn", 'PeerToPeer { Peer "a" { package: "a" } }')
    assert [each["category"] for each in findings(weft, "view.hutn", "--junit", "junit")] == ["ill-formed"]


def test_a_super_peer_offers_more_than_its_protocols(weft, java, judge, example):
    example("peer-to-peer")
    index = """public class Index implements Gossip { Gossip next;
      public void tell(String it) { next.tell(it); } void join() {} }"""
    phone = """public class Phone implements Gossip { Index index;
      public void tell(String it) { index.join(); index.tell(it); } }"""
    write_classes(weft, {"net.Index": index, "net.Phone": phone})
    java.build(weft.folder / "src", weft.folder / "classes")
    assert judge((weft.folder / "view.hutn").read_text()) == []


SERVICES = """ServiceOriented { Contract "api" { package: "api"  operations: "ask" }
  Provider "s" { package: "s"  provides: Contract "api" }
  Consumer "c" { package: "c"  connectors: Rest "r" { contract: Contract "api" } } }"""
PROVIDER = {"s.S": "@jakarta.ws.rs.Path public class S implements api.Api { public void ask() {} }"}
PLAIN_API = {"api.Api": "public interface Api { void ask(); }"}
CALLER = {"c.C": doing("C", "it.ask();", "api.Api it;")}
WIRING = doing("Wiring", "Object contract = api.Api.class; jakarta.ws.rs.client.ClientBuilder.newClient();")


@pytest.mark.parametrize(
    "kind, classes, failed",
    [
        ("Rest", {}, ["call"]),
        ("Rest", {"u.Wiring": WIRING}, []),
        ("Rest", {"api.Api": "@jakarta.ws.rs.Path public interface Api { void ask(); }"}, []),
        ("Soap", {"api.Api": "@jakarta.jws.WebService public interface Api { void ask(); }"}, []),
        ("Rest", {"c.C": doing("C", 'java.sql.DriverManager.getConnection("a");')}, ["call"]),
        (
            "Messaging",
            {"c.C": "public class C { @org.springframework.kafka.annotation.KafkaListener void on() {} }"},
            [],
        ),
    ],
)
def test_connectors_that_leave_the_process(build, judge, kind, classes, failed):
    build({**PROVIDER, **PLAIN_API, **CALLER, **classes})
    assert judge(SERVICES.replace("Rest", kind)) == failed


@pytest.mark.parametrize(
    "front, failed",
    [
        ("api.Api api; void get() { api.ask(); }", []),
        ("void get() { new Facade().get(); }", []),
        ("", ["endpoint", "undeclared-endpoint"]),
    ],
)
def test_an_endpoint_implements_or_calls_a_contract(build, judge, front, failed):
    provider = {
        "s.S": "public class S implements api.Api { public void ask() {} }",
        "s.Facade": "public class Facade { void get() { new S().ask(); } }",
        "s.Base": "@jakarta.ws.rs.Path public abstract class Base {}",
        "s.Front": f"@jakarta.ws.rs.Path public class Front {{ {front} }}",
    }
    build({**provider, **PLAIN_API, "c.C": doing("C", FETCH)})
    assert sorted(judge(SERVICES.replace("provides", 'endpoint: "jakarta.ws.rs.Path"  provides'))) == failed


def test_a_client_s_interface_is_no_endpoint(build, judge):
    remote = {"c.Remote": "@jakarta.ws.rs.Path public interface Remote { void ask(); }"}
    build({**PROVIDER, **PLAIN_API, **remote, "c.C": doing("C", "it.ask();", "Remote it;")})
    assert judge(SERVICES.replace("provides", 'endpoint: "jakarta.ws.rs.Path"  provides')) == []


@pytest.mark.parametrize(
    "old, new, hint",
    [
        ('"ask"', '"aks"', "ask"),
        ("provides", 'endpoint: "jakarta.ws.rs.Pth"  provides', "jakarta.ws.rs.Path"),
        ("provides", 'endpoint: "javax.ws.rs.Path"  provides', "jakarta.ws.rs.Path"),
    ],
)
def test_a_misspelt_name_gets_a_suggestion(weft, build, judge, old, new, hint):
    build({**PROVIDER, **PLAIN_API, "c.C": doing("C", FETCH)})
    assert len(judge(SERVICES.replace(old, new, 1))) == 1
    assert f"did you mean '{hint}'?" in messages(weft, "--classes=classes")[0]


def test_an_annotation_of_endpoints_may_be_unused_but_not_misspelt(weft, build, judge):
    build({**PROVIDER, **PLAIN_API, "c.C": doing("C", FETCH), "s.Endpoint": "public @interface Endpoint {}"})
    assert judge(SERVICES.replace("{", '{ endpointAnnotations: "s.Endpoint", "jakarta.jws.WebService"', 1)) == []
    assert judge(SERVICES.replace("{", '{ endpointAnnotations: "s.Endpont"', 1)) == ["undeclared-endpoint"]
    assert messages(weft, "--classes=classes") == [
        "endpointAnnotations 's.Endpont' matches nothing; did you mean 's.Endpoint'? (waive: \"s.Endpont\" keeps it)"
    ]


def test_an_external_provider_is_not_passed_over(build, judge):
    build({**PLAIN_API, "c.C": doing("C", FETCH), "u.U": doing("U", "vendor.sdk.Line.dial();")})
    view = SERVICES.replace('package: "s"', 'package: "vendor.sdk"  external: true')
    assert judge(view) == ["not checked"]
    assert judge(view.replace("{", '{ waive: "s"', 1)) == []


@pytest.mark.parametrize(
    "view",
    [
        CLIENT.replace("{", '{ callsOutWith: "a, b"', 1),
        TIERS.replace('"s"', '"s"  archive: ""'),
        PEERS.replace('"tell"', '"tell, ask"'),
        SERVICES.replace("provides", 'endpoint: "a b"  provides'),
        SERVICES.replace("{", '{ endpointAnnotations: "[a"', 1),
        """PeerToPeer { Protocol "p" {}  Peer "a" { protocols: Protocol "p"  maxKnownBy: 1  knows: Peer "a" }
          Peer "b" { protocols: Protocol "p"  knows: Peer "a" } }""",
    ],
)
def test_ill_formed_views(weft, view):
    weft.write("view.hutn", view)
    assert [each["category"] for each in findings(weft, "view.hutn", "--junit", "junit")] == ["ill-formed"]


def test_a_call_shows_that_a_library_has_an_operation(build, judge):
    bus = "org.springframework.web.client.RestOperations"
    build({"p.E": "class E {}", "p.O": f"class O {{ void m({bus} bus) {{ bus.put(String.valueOf(1), new E()); }} }}"})
    view = """PublishSubscribe { Distributor "bus" { class: "%s" external: true operations: "%s" }
      Event "e" { class: "p.E" } Component "o" { class: "p.O" publishes: Event "e" } }"""
    assert judge(view % (bus, "put")) == []
    assert "not checked" in judge(view % (bus, "ptu"))
