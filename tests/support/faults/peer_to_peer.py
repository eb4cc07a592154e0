from support.faults.client_server import INCOMPLETE
from support.faults.edits import Fault, add_class, add_member, both, edit, of_code, reference, view

ASK = add_member("net.Gossip", "default void ask() {}")
ASKED = both(ASK, view('"tell"', '"tell", "ask"'), add_member("net.Phone", "void wonder() { index.ask(); }"))
SYMMETRIC = both(
    ASKED, add_member("net.Laptop", "void wonder() { phone.ask(); }"), view("operations", "symmetric: true operations")
)
SYNC = both(
    add_class("net.Sync", "public interface {} {{ default void pull() {{}} }}"),
    view("SuperPeer", 'Protocol "sync" { class: "net.Sync" }  SuperPeer'),
)
ROGUE = add_class("net.Rogue", "public class {} implements Gossip {{ public void tell(String news) {{}} }}")
SECOND = both(
    add_class("net.Search", "public interface {} {{ void find(); }}"),
    view('"net.Gossip"', '"net.Gossip", "net.Search"'),
)

FAULTS = [
    *of_code("net.Phone", "net.Phone"),
    Fault("operation", view('"tell"', '"tell", "ask"')),
    Fault("implementation", edit("net.Laptop", " implements Gossip", "")),
    Fault("implementation", edit("net.Laptop", "public class", "public abstract class")),
    Fault(
        "implementation",
        edit("net.Laptop", "Gossip, Search", "Gossip"),
        both(
            SECOND,
            view('"tell"', '"tell", "find"'),
            *(edit(f"net.{peer}", "implements Gossip", "implements Gossip, Search") for peer in ("Index", "Phone")),
            *(
                add_member(f"net.{peer}", "Search next; public void find() { next.find(); }")
                for peer in ("Index", "Phone")
            ),
            edit("net.Laptop", "implements Gossip {", "implements Gossip, Search { public void find() {}"),
        ),
    ),
    Fault("call", edit("net.Phone", "index.tell(news);", "")),
    Fault("call", edit("net.Phone", "index.tell(news);", "tell(news);")),
    Fault(
        "call", edit("net.Phone", "index.tell(news);", "new Thread() { public void run() { tell(news); } }.start();")
    ),
    Fault("call", edit("net.Phone", "index.tell(news)", "index.size()"), add_member("net.Index", "void size() {}")),
    Fault("call", edit("net.Phone", "index.ask();", ""), ASKED),
    Fault("call", edit("net.Laptop", "phone.ask();", ""), SYMMETRIC),
    Fault("undeclared", ROGUE, INCOMPLETE),
    Fault("undeclared", add_class("net.Rogue", "public class {} {{ Gossip own = news -> {{}}; }}"), INCOMPLETE),
    Fault("undeclared", edit("net.Phone", "implements Gossip", "implements Gossip, Sync"), SYNC),
    Fault("undeclared", add_member("net.Phone", "void refresh(Sync sync) { sync.pull(); }"), SYNC),
    *reference("visibility", "net.Phone", "net.Laptop"),
    Fault(
        "bypass", add_member("net.Laptop", "void poke() { phone.ring(); }"), add_member("net.Phone", "void ring() {}")
    ),
    Fault("bypass", add_member("net.Phone", "Object all() { return index.peers; }")),
    Fault("attachments", add_member("net.Laptop", "Index index;"), view("knows", "maxKnown: 1  knows")),
    Fault("attachments", add_member("net.Laptop", "Index index;"), view('"net.Index"', '"net.Index"  maxKnownBy: 1')),
]
