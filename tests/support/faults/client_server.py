from support.faults.edits import Fault, edit, of_code, reference, view

FAULTS = [
    *of_code("shop.till.Till", "shop.stock"),
    Fault("operation", view('"quote"', '"quote", "refund"')),
    Fault("call", edit("shop.till.Till", 'quotes.quote("tea")', "0")),
    *reference("server-to-client", "shop.prices.PriceList", "shop.till.Till"),
    *reference("bypass", "shop.till.Till", "shop.prices.PriceList"),
    *reference("unattached", "shop.till.Till", "shop.stock.Shelves"),
]
