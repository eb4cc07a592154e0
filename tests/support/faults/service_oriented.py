from support.faults.edits import Fault, add_class, add_member, both, edit, of_code, reference, setting, view

SEND = "Bus.send(Payments.class, 250);"
BY_HTTP = edit("shop.checkout.Checkout", SEND, "java.net.http.HttpClient.newHttpClient();")
NO_HTTP = edit("shop.checkout.Checkout", "java.net.http.HttpClient.newHttpClient();", "")
REFUNDS = both(
    add_class("shop.refunds.Refunds", "public interface {} {{ void refund(); }}"),
    view('Bus "bus" {', 'Contract "refunds" { package: "shop.refunds" }  Bus "bus" {'),
    view('provides: Contract "payments"', 'provides: Contract "payments", Contract "refunds"'),
    view("registered: true", ""),
    edit("shop.bank.Bank", "Payments {", "Payments, shop.refunds.Refunds { public void refund() {}"),
)


def connector(kind):
    return both(view("Messaging", kind), view('via: Bus "bus"', ""))


FAULTS = [
    *of_code("shop.bank.Bank", "shop.bus"),
    Fault(
        "operation",
        edit("shop.api.Payments", "charge(int cents);", "hold(int cents);"),
        add_member("shop.bank.Bank", "public void hold(int cents) {}"),
    ),
    Fault("implementation", edit("shop.bank.Bank", " implements Payments", "")),
    Fault("endpoint", edit("shop.bank.Bank", "@Endpoint\n", "")),
    Fault("registration", edit("src/META-INF/services/shop.api.Payments", "shop", "# shop")),
    Fault("registration", edit("src/META-INF/services/shop.api.Payments", "Bank", "Bnak")),
    Fault("means", view('"shop.bus.Bus"', '"shop.bus.Bsu"'), setting('callsOutWith: "shop.bus.Bus"')),
    Fault("call", edit("shop.checkout.Checkout", SEND, "")),
    Fault("call", BY_HTTP),
    *(Fault("call", NO_HTTP, both(BY_HTTP, connector(kind))) for kind in ("Rest", "Soap", "Messaging")),
    Fault("call", connector("Call")),
    Fault(
        "unconnected",
        add_member("shop.checkout.Checkout", "void undo(shop.refunds.Refunds it) { it.refund(); }"),
        REFUNDS,
    ),
    Fault("undeclared-endpoint", add_member("shop.checkout.Checkout", "@shop.bus.Endpoint void status() {}")),
    Fault("undeclared-endpoint", add_class("shop.bank.Admin", "@shop.bus.Endpoint public class {} {{}}")),
    *reference("coupling", "shop.checkout.Checkout", "shop.bank.Bank"),
    Fault("bypass", add_member("shop.checkout.Checkout", "void hurry(Payments bank) { bank.charge(1); }")),
]
