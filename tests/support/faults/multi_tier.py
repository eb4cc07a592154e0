from support.faults.client_server import INCOMPLETE, QUERY, through_helper
from support.faults.edits import (
    Fault,
    add_class,
    add_member,
    both,
    companion,
    edit,
    of_code,
    overlap,
    reference,
    repack,
    setting,
    unchanged,
    view,
)

ARCHIVE = view('"shop.data"', '"shop.data" archive: "lib/data.jar"')
BY_SOCKET = edit("shop.app.App", 'Api.get("home")', "new java.net.Socket().toString()")
REMOTE = both(BY_SOCKET, view('Tier "server" {', 'Tier "server" { remote: true'))
DATABASE = both(
    view(
        'Tier "data" { package: "shop.data" }',
        'Tier "data" { package: "shop.data" communicatesWith: Database "sales" }  Database "sales" {}',
    ),
    add_member("shop.data.Tables", QUERY),
)
DEPLOYED = both(
    view('Tier "server" {', 'Tier "server" { allocatedTo: "middle"'),
    companion(
        """Deployment { off: "descriptor"
          Node "edge" { links: Node "middle" }  Node "middle" { links: Node "back" }  Node "back" {}
          Component "app" { allocatedTo: Node "edge" }
          Component "api" { allocatedTo: Node "middle" }
          Component "data" { allocatedTo: Node "back" } }"""
    ),
)

FAULTS = [
    *of_code("shop.app.App", "shop.app"),
    Fault("means", view('"java.net"', '"java.nett"'), both(BY_SOCKET, setting('callsOutWith: "java.net"'))),
    Fault("connection", edit("shop.app.App", 'Api.get("home")', "null")),
    Fault("connection", edit("shop.data.Tables", "database.commit();", ""), DATABASE),
    *reference("communication", "shop.app.App", "shop.data.Tables"),
    *reference("communication", "shop.data.Tables", "shop.api.Api"),
    Fault(
        "indirect",
        through_helper("shop.app.App", "shop.data.Tables.drop();"),
        both(INCOMPLETE, add_member("shop.data.Tables", "public static void drop() {}")),
    ),
    *reference("remote", "shop.app.App", "shop.api.Api", REMOTE),
    Fault("database-access", add_member("shop.app.App", QUERY), DATABASE),
    Fault(
        "archive",
        unchanged,
        both(ARCHIVE, add_class("shop.data.Rows")),
        both(repack("lib/data.jar", "shop/data/Tables*"), repack("lib/rest.jar", "shop/a*/*", "shop/data/Rows*")),
    ),
    Fault("archive", unchanged, ARCHIVE, repack("lib/data.jar", "shop/data/*", "shop/api/*")),
    Fault("archive", view("data.jar", "dta.jar"), ARCHIVE),
    Fault("allocation", view('allocatedTo: "middle"', 'allocatedTo: "midle"'), DEPLOYED),
    Fault("allocation", view('allocatedTo: "middle"', 'allocatedTo: "back"'), DEPLOYED),
    Fault("allocation", edit("other.hutn", 'links: Node "back"', ""), DEPLOYED),
    Fault("allocation", edit("other.hutn", 'allocatedTo: Node "edge"', 'communicatesWith: Component "data"'), DEPLOYED),
    overlap("shop.app", "shop.data"),
]
