from support.faults.edits import Fault, add_member, edit, of_code, setting, view

FAULTS = [
    *of_code("shop.Cash", "shop.Cash"),
    Fault("subtype", edit("shop.Cash", " extends Payment", "")),
    Fault("subtype", edit("shop.Cash", "Payment", "Card"), setting('direct: true off: "undeclared-supertype"')),
    Fault("kind", view('Module "payment"  implements:', 'Module "payment",')),
    Fault("undeclared-subtype", add_member("shop.Card", "static class Gift extends Payment {}")),
    Fault("undeclared-subtype", add_member("shop.Card", "Object gift = new Payment() {};")),
    Fault("undeclared-supertype", edit("shop.Cash", "Payment", "Payment implements Refundable")),
]
