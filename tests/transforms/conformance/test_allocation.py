"""The files that allocation views are checked against."""

import json
import subprocess

import pytest
from support.java import findings, write_archive

KUBERNETES = """
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 2
  template:
    metadata: { labels: &labels { app: web } }
    spec:
      nodeSelector: { kubernetes.io/hostname: edge }
      containers:
        - resources: { limits: { memory: 384Mi, cpu: 250m } }
        - resources: { limits: { memory: 128Mi, cpu: 0.25 } }
---
kind: Service
spec: { type: LoadBalancer, selector: *labels, ports: [{ port: 443 }] }
---
"""


def test_kubernetes(weft):
    weft.write("k8s/web.yml", KUBERNETES)
    weft.write(
        "view.hutn",
        """Deployment { descriptors: "k8s"  Node "edge" {}
          Component "web" { allocatedTo: Node "edge"  replicas: 2  memory: "0.5Gi"  cpu: "500m"  ports: 443 } }""",
    )
    assert findings(weft, "view.hutn") == []
    weft.write("k8s/web.yml", KUBERNETES.replace("LoadBalancer", "ClusterIP").replace("384Mi", "384M"))
    found = [(each["rule"], each["file"], each["line"]) for each in findings(weft, "view.hutn")]
    assert found == [("deployment/limits", "k8s/web.yml", 2), ("deployment/port", "k8s/web.yml", 2)]


def test_a_namesake_workload_gets_a_warning(weft):
    weft.write("k8s/base/web.yml", KUBERNETES)
    weft.write("k8s/live/web.yml", KUBERNETES)
    weft.write("view.hutn", 'Deployment { descriptors: "k8s"  Component "web" { ports: 443 } }')
    assert "not its namesake at k8s/base/web.yml:2" in weft("conform", "view.hutn").stderr


def test_compose_follows_extends_includes_and_the_default_override(weft):
    weft.write(
        "docker-compose.yml", "include: [db/db.yml]\nservices: { web: { extends: { file: db/db.yml, service: db } } }"
    )
    weft.write("db/db.yml", "include: [{ path: ../docker-compose.yml }]\nservices: { db: { mem_limit: 1g } }")
    weft.write("docker-compose.override.yml", 'services: { web: { ports: ["9229:9229"] } }')
    weft.write("view.hutn", 'Deployment { Component "web" { memory: "1G" } Component "db" {} }')
    assert [each["message"] for each in findings(weft, "view.hutn")] == [
        "Component 'web' publishes the undeclared port 9229"
    ]
    weft.write("db/db.yml", "services: { db: { extends: db } }")
    assert "error: 'db' extends 'db', which leads to a cycle" in weft("conform", "view.hutn", status=2).stderr


def test_compose_with_anchors_variables_and_an_override(weft):
    weft.write(
        "app/compose.yaml",
        """
        x-small: &small { mem_limit: 256m, scale: 5 }
        services:
          web:
            scale: ${REPLICAS:-3}
            <<: [*small]
            cpus: ${CPUS}
            ports: ["8080-8081:80-81", { target: 443, published: "8443" }]
        """,
    )
    weft.write("app/live.yaml", "services: { web: { mem_limit: 1g } }")
    weft.write(
        "view.hutn",
        """Deployment { descriptors: "compose.yaml", "live.yaml"
          Component "web" { replicas: 3  memory: "1024M"  cpu: "1"  ports: 8080, 8081, 8443 } }""",
    )
    assert findings(weft, "view.hutn", "--root", "app") == []
    assert "${CPUS}" in findings(weft, "view.hutn", "--root", "app", severity="unchecked")[0]["message"]


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("services:\n  web: [\n", "compose.yaml:3:1: error: not YAML"),
        ("a: *b\n", "compose.yaml:1:4: error: this alias has no anchor before it"),
        ("a: {{ .Values.name }}\n", "a template has to be expanded first"),
        ("[" * 100000, "it nests past the limit of 256 levels"),
    ],
    ids=["syntax", "alias", "template", "depth"],
)
def test_bad_yaml(weft, text, complaint):
    weft.write("compose.yaml", text)
    weft.write("view.hutn", 'Deployment { Component "web" {} }')
    assert complaint in weft("conform", "view.hutn", status=2).stderr


FILES = ["a.js", "docs/a.md", "docs/deep/b.js", "src/docs/c.md", "src/logs", "src/a b.txt", "build/logs/x/y.txt"]


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    "pattern", ["*.js", "docs/", "/docs", "logs/", "**/logs", "src/*.txt", "a\\ b.txt", "build/**/y.txt"]
)
def test_codeowners_patterns_match_as_in_git(weft, java, pattern):
    for name in FILES:
        weft.write(f"tree/{name}", "")
    weft.write("tree/.gitignore", pattern + "\n")
    subprocess.run(["git", "init", "-q", weft.folder / "tree"], check=True)
    matched = subprocess.run(["git", "check-ignore", *FILES], cwd=weft.folder / "tree", capture_output=True, text=True)
    weft.write("tree/.github/CODEOWNERS", f"\ufeff# owners\r\n* @all\r\n{pattern}\t@Team # why\r\n".encode())
    modules = [f'Module {name} {{ path: {name}  assignedTo: Team "all" }}' for name in map(json.dumps, FILES)]
    weft.write("view.hutn", 'WorkAssignment { off: "owner"  Team "all" {} %s }' % " ".join(modules))
    found = [each["key"].split(" ", 1)[1] for each in findings(weft, "view.hutn", "--root", "tree")]
    assert found == [f"{name} @team" for name in matched.stdout.splitlines()]
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    verdicts = java.junit(weft.folder / "junit/TestWorkAssignment.java", [], weft.folder / "tree").values()
    assert [verdict for verdict, _ in verdicts].count("failed") == len(found)


def test_an_archive_is_an_install_tree(weft, java):
    store = write_archive(weft.folder / "store.jar", {"shop/store/Store.class": "", "shop/web/Lost.class": ""})
    write_archive(weft.folder / "app.war", {"WEB-INF/classes/shop/web/Page.class": "", "WEB-INF/lib/store.jar": store})
    weft.write(
        "view.hutn",
        """Install { location: "app.war"  complete: true
          Component "web" { package: "shop.web" }  Component "store" { package: "shop.store" }
          Folder "WEB-INF" { contents: Folder "classes" { components: Component "web" },
                                       Archive "lib/store.jar" { components: Component "store" } } }""",
    )
    (found,) = findings(weft, "view.hutn")
    assert found["message"] == "shop.web.Lost, of Component 'web', does not belong in WEB-INF/lib/store.jar"
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    verdicts = java.junit(weft.folder / "junit/TestInstall.java", [], weft.folder)
    assert [name for name, (verdict, _) in verdicts.items() if verdict != "passed"] == ["testWebIsOnlyWhereItBelongs"]
