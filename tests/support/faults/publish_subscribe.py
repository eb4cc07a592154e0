from support.faults.edits import Fault, add_member, edit, of_code, reference, setting, view

FAULTS = [
    *of_code("shop.Search", "shop.Search"),
    Fault("operation", view('"publish"', '"publish", "post"')),
    Fault("handler", edit("shop.Mail", "Placed event", "String event")),
    Fault("handler", setting('handlerAnnotation: "..Subscirbe"')),
    Fault("creation", edit("shop.Orders", "new Placed()", "null")),
    Fault("call", edit("shop.Orders", "Bus.publish(new Placed())", "new Placed()")),
    Fault("undeclared-handler", add_member("shop.Search", "void index(Placed event) {}")),
    Fault("undeclared-publisher", add_member("shop.Search", "void found() { Bus.publish(new Placed()); }")),
    *reference("coupling", "shop.Orders", "shop.Mail"),
]
