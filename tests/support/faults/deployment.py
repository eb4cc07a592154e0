from support.faults.edits import Fault, both, compose, missing_component, remove, setting, view

PLATFORM = both(
    view("replicas: 2", 'replicas: 2  platform: "amd64"'), compose("image: shop-web", "platform: linux/amd64")
)

FAULTS = [
    Fault("descriptor", remove("compose.yaml")),
    Fault("service", compose("  db:", "  bd:"), view("complete: true", "")),
    Fault("service", compose("image: shop-db", "profiles: [debug]")),
    Fault("service", setting('exclude: "wbe"')),
    Fault("service", setting('profiles: "debug"')),
    Fault("platform", compose("linux/amd64", "linux/arm64"), PLATFORM),
    Fault("platform", compose("platform: linux/amd64", ""), PLATFORM),
    Fault("node", compose("== edge", "== vault")),
    Fault("replicas", compose("replicas: 2", "replicas: 1")),
    Fault("replicas", compose("replicas: 2", "replicas: 0"), view("replicas: 2", "")),
    Fault("limits", compose("512M", "1G")),
    Fault("limits", compose("512M", "1.5G"), view('memory: "512M"', "")),
    Fault("limits", compose("replicas: 2", "replicas: 5"), both(view("replicas: 2", ""), view('"2G"', '"8G"'))),
    Fault("limits", compose(', cpus: "0.5"', "")),
    Fault("port", compose('"443:8443"', "")),
    Fault("network", compose("[front, back]", "[back]")),
    Fault(
        "connection",
        compose("[back]", "[]"),
        both(view('"vault"  networks: Network "back"', '"vault"'), view("complete: true", "")),
    ),
    Fault("undeclared-service", compose("services:\n", "services:\n  debug: { image: shell }\n")),
    Fault("undeclared-port", compose('"443:8443"', '"443:8443", "127.0.0.1:5005:5005/tcp"')),
    Fault("undeclared-network", compose("[back]", "[back, front]")),
    missing_component("web", "database"),
]
