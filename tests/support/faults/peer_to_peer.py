from support.faults.edits import Fault, edit, of_code, reference, view

FAULTS = [
    *of_code("net.Phone", "net.Phone"),
    Fault("operation", view('"tell"', '"tell", "ask"')),
    Fault("implementation", edit("net.Laptop", " implements Gossip", "")),
    Fault("call", edit("net.Phone", "index.tell(news);", "")),
    *reference("visibility", "net.Phone", "net.Laptop"),
]
