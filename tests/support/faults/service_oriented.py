from support.faults.edits import Fault, add_member, edit, of_code, reference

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
    Fault("call", edit("shop.checkout.Checkout", "Bus.send(Payments.class, 250);", "")),
    Fault("undeclared-endpoint", add_member("shop.checkout.Checkout", "@shop.bus.Endpoint void status() {}")),
    *reference("coupling", "shop.checkout.Checkout", "shop.bank.Bank"),
    Fault("bypass", add_member("shop.checkout.Checkout", "void hurry(Payments bank) { bank.charge(1); }")),
]
