from support.faults.edits import Fault, missing_module, of_code, overlap, package_cycle, reference, remove

FAULTS = [
    *of_code("shop.web.Page", "shop.web"),
    Fault("exists", remove("src/shop/batch")),
    *reference("upward-use", "shop.store.Store", "shop.web.Page"),
    *reference("upward-use", "shop.log.Log", "shop.store.Store"),
    *reference("skipped-layer", "shop.web.Page", "shop.store.Store"),
    *reference("sideways-use", "shop.web.Page", "shop.batch.Nightly"),
    *reference("segment-use", "shop.billing.Invoices", "shop.orders.Orders"),
    overlap("shop.web", "shop.store"),
    package_cycle("shop.web"),
    missing_module("web", "batch", "domain", "store"),
]
