from support.faults.edits import Fault, add_class, add_member, both, edit, of_code, reference, setting, view

NO_CALL = edit("shop.till.Till", 'quotes.quote("tea")', "0")
BY_HTTP = add_member("shop.till.Till", 'Object get() throws Exception { return new java.net.URL("http://stock"); }')
TO_STOCK = view('attachedTo: Server "prices"', 'attachedTo: Server "prices", Server "stock"')
REMOTE_STOCK = both(TO_STOCK, BY_HTTP, view('"shop.stock"', '"shop.stock" remote: true'))
DATABASE = view('Server "stock" {', 'Database "sales" {}  Server "stock" {')
QUERY = "void save(java.sql.Connection database) throws Exception { database.commit(); }"
INCOMPLETE = view("complete: true", "")


def through_helper(user, statement):
    """A call of an unclaimed class that runs the statement."""
    helper = "public class {} {{ public static void help() throws Exception {{ " + statement + " }} }}"
    call = "void ask() throws Exception { stray.Helper.help(); }"
    return both(add_class("stray.Helper", helper), add_member(user, call))


FAULTS = [
    *of_code("shop.till.Till", "shop.stock"),
    Fault("operation", view('"quote"', '"quote", "refund"')),
    Fault("implementation", edit("shop.prices.PriceList", "implements Quotes {\n  public int quote", "{\n  int price")),
    Fault("means", view('"java.net.URL"', '"java.net.ULR"'), both(BY_HTTP, setting('callsOutWith: "java.net.URL"'))),
    Fault("call", NO_CALL),
    Fault("call", edit("shop.till.Till", 'quotes.quote("tea")', "quotes.hashCode()")),
    Fault("call", edit("shop.till.Till", 'new java.net.URL("http://stock")', "null"), both(TO_STOCK, BY_HTTP)),
    Fault("call", view('"shop.prices"', '"shop.prices" remote: true'), BY_HTTP),
    Fault("call", view('attachedTo: Server "prices"', 'attachedTo: Server "prices", Database "sales"'), DATABASE),
    *reference("server-to-client", "shop.prices.PriceList", "shop.till.Till"),
    *reference("bypass", "shop.till.Till", "shop.prices.PriceList"),
    *reference("bypass", "shop.till.Till", "shop.stock.Shelves", REMOTE_STOCK),
    *reference("unattached", "shop.till.Till", "shop.stock.Shelves"),
    Fault("database-access", add_member("shop.till.Till", QUERY), DATABASE),
    Fault(
        "database-access",
        through_helper("shop.till.Till", 'java.sql.DriverManager.getConnection("a");'),
        both(DATABASE, INCOMPLETE),
    ),
    Fault(
        "indirect",
        through_helper("shop.till.Till", "shop.stock.Shelves.restock();"),
        both(INCOMPLETE, add_member("shop.stock.Shelves", "public static void restock() {}")),
    ),
]
