"""Views as input: their form, their notations, and viewpoints of a user's own."""

import shutil

import pytest
from support import ROOT
from support.java import findings

ILL_FORMED = {
    "decomposition/hidden-has-parent": 'Decomposition { Module "a" { hidden: true } }',
    "decomposition/unique-names": 'Decomposition { Module "a" {} Module "a" {} }',
    "decomposition/patterns": 'Decomposition { Module "a" { package: "a, b" } }',
    "uses/declared-cycle": 'Uses { acyclic: true  Module "a" { uses: Module "b" } Module "b" { uses: Module "a" } }',
    "layered/in-a-layer": 'Layered { Layer "a" {} Layer "b" { allowedToUse: Segment "s" } Segment "s" {} }',
    "client-server/in-a-server": 'ClientServer { Service "s" {} }',
    "data-model/detail-has-element": 'DataModel { Attribute "a" {} }',
    "layered/two-layers": 'Layered { Layer "a" {} }',
    "layered/declared-cycle": """Layered { Layer "a" { allowedToUse: Layer "b" }
        Layer "b" { segments: Segment "s" { allowedToUse: Layer "a" } } }""",
    "generalization/declared-cycle": 'Generalization { Module "a" { extends: Module "a" } }',
    "data-model/unique-fields": 'DataModel { Entity "a" { attributes: Attribute "x" {}, Attribute "x" {} } }',
    "data-model/declared-cycle": 'DataModel { Entity "a" { extends: Entity "a" } }',
    "pipe-and-filter/same-data": """PipeAndFilter { Pipe "p" { from: OutputPort "o"  to: InputPort "i" }
        Filter "a" { ports: OutputPort "o" { type: "text" }, InputPort "i" { type: "rows" } } }""",
    "pipe-and-filter/declared-cycle": """PipeAndFilter { acyclic: true
        Pipe "p" { from: OutputPort "o"  to: InputPort "i" }
        Filter "a" { ports: OutputPort "o" {}, InputPort "i" {} } }""",
    "pipe-and-filter/linear": """PipeAndFilter { linear: true  Filter "a" { ports: OutputPort "o" {}, InputPort "i" {} }
        Pipe "p" { from: OutputPort "o"  to: InputPort "i" } Pipe "q" { from: OutputPort "o"  to: InputPort "i" } }""",
    "client-server/max-clients": """ClientServer { Server "s" { maxClients: 1 }
        Client "a" { attachedTo: Server "s" } Client "b" { attachedTo: Server "s" } }""",
    "peer-to-peer/max-known": """PeerToPeer { Protocol "p" {} Peer "b" { protocols: Protocol "p" }
        Peer "a" { protocols: Protocol "p"  maxKnown: 1  knows: Peer "a", Peer "b" } }""",
    "peer-to-peer/common-protocol": """PeerToPeer { Protocol "p" {} Protocol "q" {}
        Peer "a" { protocols: Protocol "p"  knows: Peer "b" } Peer "b" { protocols: Protocol "q" } }""",
    "service-oriented/provided": """ServiceOriented { Contract "c" {}
        Consumer "a" { connectors: Rest "r" { contract: Contract "c" } } }""",
    "publish-subscribe/attached": 'PublishSubscribe { Component "a" {} }',
    "multi-tier/in-a-tier": 'MultiTier { Component "a" {} }',
    "deployment/memory-amount": 'Deployment { Node "n" { memory: "plenty" } }',
    "deployment/cpu-provided": """Deployment { Node "n" { cpu: "1" }
        Component "a" { cpu: "600m"  replicas: 2  allocatedTo: Node "n" } }""",
    "deployment/platform-provided": """Deployment { Node "n" { platform: "arm64" }
        Component "a" { platform: "amd64"  allocatedTo: Node "n" } }""",
    "deployment/linked": """Deployment { Node "m" { links: Node "m" } Node "n" {}
        Component "b" { allocatedTo: Node "n" }
        Component "a" { allocatedTo: Node "m"  communicatesWith: Component "b" } }""",
    "install/placed": 'Install { Component "a" {} }',
    "implementation/has-folder": 'Implementation { Module "a" {} }',
}
DOUBTFUL = {
    "aspects/crosscuts-itself": 'Aspects { Aspect "a" { crosscuts: Aspect "a" } }',
    "client-server/attached": 'ClientServer { Client "a" {} }',
    "service-oriented/connected": 'ServiceOriented { Consumer "a" {} }',
    "publish-subscribe/has-subscriber": """PublishSubscribe { Distributor "d" {} Event "e" {}
        Component "a" { publishes: Event "e" } }""",
    "shared-data/accessed": 'SharedData { Repository "r" {} }',
    "work-assignment/one-owner": """WorkAssignment { Team "t" {} Team "u" {}
        Module "a" { assignedTo: Team "t", Team "u" } }""",
}


@pytest.mark.parametrize("table, severity", [(ILL_FORMED, "error"), (DOUBTFUL, "warning")], ids=["errors", "warnings"])
def test_constraints(weft, table, severity):
    paths = [weft.write(f"{number}.hutn", text).name for number, text in enumerate(table.values())]
    found = findings(weft, *paths, "--junit", "junit", severity=severity)
    assert [(each["file"], each["rule"]) for each in found] == list(zip(paths, table))


@pytest.mark.parametrize(
    "text",
    [
        'SharedData { DataAccessor "a" { attachments: DataRead "r" {} } }',
        'Layered { Layer { package: "a" } Layer "b" {} }',
        'PipeAndFilter { acyclic: true  Pipe "p" {} }',
        'ServiceOriented { Consumer "a" { connectors: Rest "r" {} } }',
    ],
)
def test_a_missing_feature_is_a_finding(weft, text):
    weft.write("view.hutn", text)
    assert {each["category"] for each in findings(weft, "view.hutn", "--junit", "junit")} == {"ill-formed"}


def test_a_view_in_xmi_needs_no_metamodel(weft, example):
    example("uses")
    weft("convert", "view.hutn", "-o", "view.xmi")
    assert weft("conform", "view.xmi", "--classes", "classes").stderr == "1 view, 3 classes: no errors\n"
    assert "give --classes or --sources" in weft("conform", "view.xmi", status=2).stderr
    assert "give code with --classes" in weft("conform", "view.xmi", "classes", status=2).stderr


def test_a_component_diagram_is_a_uses_view(weft, example):
    example("uses")
    assert findings(weft, "view.puml", "--classes", "classes") == []
    weft.write(
        "view.puml",
        """
        @startuml
        title The shop
        skinparam component {
          BorderColor black
        }
        /' [Old] --> [Web] '/
        package "Front" {
          [Web pages] <<..web..>> as web #lightblue
        }
        component "Orders" as orders <<shop.orders>>
        [Store] <<..store..>>
        note right of web
          [Web pages] --> [Store]
        end note
        orders <-up- web : asks
        orders -[hidden]-> [Store]
        @enduml
        """,
    )
    (found,) = findings(weft, "view.puml", "--classes", "classes")
    assert found["message"].startswith("Module 'Orders' may not use Module 'Store'")
    assert found["related"]["line"] == 10
    weft.write(
        "view.puml",
        """@startuml
        actor Buyer
        () HTTP
        package Web <<..web..>> {
        }
        [Orders] <<..orders..>> [[https://example.org]]
        [Store] <<..store..>>
        Web "1" ..> "many" [Orders] #red : asks
        [Orders] --|> [Store]
        HTTP - Web
        @enduml""",
    )
    log = weft("conform", "view.puml", "--classes", "classes", "--waive", "HTTP").stderr
    assert "view.puml:10:9: warning: this line has no arrowhead" in log and "1 not checked, 1 waived" in log
    weft.write("view.puml", "@startuml\n[A] => [B] oops\n@enduml\n")
    assert weft("conform", "view.puml", "--classes", "classes", status=2).stderr.startswith(
        "view.puml:2:1: error: expected"
    )


def test_a_users_own_viewpoint(weft, java, example):
    example("layered")
    shutil.copytree(ROOT / "examples/viewpoints", weft.folder / "own")
    weft.write("view.hutn", 'Naming { Family "pages" { package: "shop.web", "shop.batch"  suffix: "Page" } }')
    (found,) = findings(weft, "view.hutn", "--viewpoints", "own", "--classes", "classes")
    assert (found["rule"], found["file"]) == ("naming/suffix", "src/shop/batch/Nightly.java")
    weft("conform", "view.hutn", "--viewpoints", "own/naming", "--junit", "junit", "--junit-version", 4)
    verdict, message = java.junit(weft.folder / "junit/TestNaming.java", [weft.folder / "classes"], ".")[
        "testPagesEndInPage"
    ]
    assert verdict == "failed" and "shop.batch.Nightly" in message
