"""Compose and Kubernetes files, as their own specifications read them."""

import pytest
from support.java import findings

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
    (found,) = findings(weft, "view.hutn", "--root", "app")
    assert (found["category"], found["line"]) == ("not-checked", 6) and "${CPUS}" in found["message"]
    assert findings(weft, "view.hutn", "--root", "app", "--waive", "CPUS") == []
    weft.write("app/.env", "# limits\nONE='1'\nexport CPUS=${ONE} # of four\n")
    assert findings(weft, "view.hutn", "--root", "app") == []


@pytest.mark.parametrize(
    "text, complaint",
    [
        ("services:\n  web: [\n", "compose.yaml:3:1: error: not YAML"),
        ("a: *b\n", "compose.yaml:1:4: error: this alias has no anchor before it"),
        ("a: {{ .Values.name }}\n", "a template has to be expanded first"),
        ("{{- if .Values.on }}\na: b\n", "a template has to be expanded first"),
        ("[" * 100000, "it nests past the limit of 256 levels"),
    ],
    ids=["syntax", "alias", "template", "chart", "depth"],
)
def test_bad_yaml(weft, text, complaint):
    weft.write("compose.yaml", text)
    weft.write("view.hutn", 'Deployment { Component "web" {} }')
    assert complaint in weft("conform", "view.hutn", status=2).stderr


def verdict(weft, descriptor, view, *arguments):
    """The criteria that fail, with a question mark for one that could not be checked."""
    weft.write("app.yaml", descriptor)
    weft.write("view.hutn", 'Deployment { descriptors: "app.yaml" %s }' % view)
    found = findings(weft, "view.hutn", *arguments)
    return " ".join(each["rule"].split("/")[1] + "?" * (each["category"] == "not-checked") for each in found)


def web(features=""):
    return 'Component "web" { %s }' % features


def workload(pod="", name="web", kind="Deployment", spec="", metadata="", container=""):
    return f"""---
apiVersion: apps/v1
kind: {kind}
metadata: {{ name: {name}, {metadata} }}
spec: {{ {spec} template: {{ metadata: {{ labels: {{ app: {name} }} }},
  spec: {{ {pod} containers: [{{ name: main, {container} }}] }} }} }}
"""


def other(kind, spec, name="web", metadata=""):
    return f"---\n{{ kind: {kind}, metadata: {{ name: {name}, {metadata} }}, spec: {{ {spec} }} }}\n"


def limited(amount, resource="memory"):
    return f"resources: {{ limits: {{ {resource}: '{amount}' }} }}"


def test_a_thousandth_of_a_byte_is_no_megabyte(weft):
    view = 'Node "edge" { memory: "2G" }' + web('allocatedTo: Node "edge"  memory: "400M"')
    assert verdict(weft, workload("nodeName: edge,", container=limited("400m")), view) == "limits"
    assert "400M (400,000,000 bytes), but has: 400m (0.4 bytes)" in findings(weft, "view.hutn")[0]["message"]


@pytest.mark.parametrize(
    "resource, wanted, actual, expected",
    [
        ("memory", "400M", "400M", ""),
        ("memory", "400M", "4e8", ""),
        ("memory", "400M", "4E+8", ""),
        ("memory", "400MB", "400000k", ""),
        ("memory", "400M", "400000000000m", ""),
        ("memory", "1.5Gi", "1536Mi", ""),
        ("memory", "1000P", "1E", ""),
        ("memory", "400M", "400Mi", "limits"),
        ("memory", "400m", "400m", "limits"),
        ("memory", "1g", "1G", "limits"),
        *[
            ("memory", "400M", bad, "descriptor")
            for bad in ("400MB", "400mi", "400000K", "400 M", "-400M", "M", "0x10")
        ],
        *[("memory", bad, "1G", "memory-amount") for bad in ("", "0", "1i", "1.2.3G", "1e999", "0.4")],
        ("memory", "400M", "{{ .Values.memory }}", "limits?"),
        ("cpu", "0.5", "5e-1", ""),
        ("cpu", "500m", "500000u", ""),
        ("cpu", "500m", "500M", "limits"),
        ("cpu", "500M", "500m", "cpu-amount"),
    ],
)
def test_kubernetes_quantities(weft, resource, wanted, actual, expected):
    assert verdict(weft, workload(container=limited(actual, resource)), web(f'{resource}: "{wanted}"')) == expected


COMPOSE = [
    *[(f"mem_limit: {text}", 'memory: "512M"', "") for text in ("512m", "512MB", "0.5g", "524288k", "536870912b")],
    ("mem_limit: 512M", 'memory: "512m"', ""),
    ("mem_limit: 512m", 'memory: "512Mi"', ""),
    ("mem_limit: 512000000", 'memory: "512M"', "limits"),
    ("mem_limit: 512x", "", "descriptor"),
    ("mem_limit: [1g]", "", "descriptor"),
    ("mem_limit: 1g, deploy: { resources: { limits: { memory: 2g } } }", 'memory: "2G"', "descriptor"),
    ("cpus: 500m", 'cpu: "0.5"', "descriptor"),
    ("cpu_quota: 25000, cpu_period: 50000", 'cpu: "0.5"', ""),
    ("deploy: { mode: global }", "replicas: 1", "replicas"),
    ("scale: two", "", "descriptor"),
    ("scale: 2", "replicas: -2", "replica-count"),
    ("scale: '${A:-${B:-2}}'", "replicas: 2", ""),
    ("scale: '${A:?set it}'", "replicas: 2", "replicas?"),
    ("scale: $A", "", ""),
    ("ports: ['[::1]:80:8080', '${IP}:53:53/udp', '81:${INNER}']", "ports: 80, 53, 81", ""),
    ("ports: ['${PORT}:80']", "", "undeclared-port?"),
    ("ports: ['80']", "ports: 80", "port?"),
    ("ports: ['127.0.0.1::80']", "", "undeclared-port"),
    ("ports: [{ target: 80 }]", "ports: 80", "port?"),
    *[(f"ports: [{bad}]", "", "descriptor") for bad in ("'8o:80'", "'70000:80'", "'90-80:80'", "{ published: 0 }")],
    ("ports: ['80:80']", "ports: 80, 70000", "port-number"),
    ("network_mode: host", "", "undeclared-network"),
    ("networks: [a, default]", 'networks: Network "a" } Network "a" {', "undeclared-network"),
    ("image: a", '} Network "lost" {', "network"),
    ("deploy: { placement: { constraints: [disk=ssd] } }", 'allocatedTo: Node "ssd" } Node "ssd" {', ""),
    ("deploy: { placement: { constraints: [node.hostname != a] } }", 'allocatedTo: Node "a" } Node "a" {', "node"),
    ("deploy: { placement: { constraints: [node.labels.a == true] } }", 'allocatedTo: Node "a" } Node "a" {', ""),
    ("deploy: { placement: { constraints: [node.labels.a == false] } }", 'allocatedTo: Node "a" } Node "a" {', "node"),
    ("image: a", 'allocatedTo: Node "host" } Node "host" {', ""),
    ("image: a", 'allocatedTo: Node "a" } Node "b" {} Node "a" {', "node"),
    ("scale: 0", "", "replicas"),
    ("scale: 3, cpus: 1", 'allocatedTo: Node "host" } Node "host" { cpu: "3"', ""),
    ("scale: 3, cpus: 1", 'allocatedTo: Node "host" } Node "host" { cpu: "2"', "limits"),
    ("platform: linux/x86_64", 'platform: "linux/amd64"', ""),
    ("platform: linux", 'platform: "linxu"', "platform-name"),
    (
        "platform: linux/arm64, deploy: { placement: { constraints: [node.hostname == a] } }",
        'allocatedTo: Node "a" } Node "a" { platform: "amd64"',
        "platform",
    ),
]


@pytest.mark.parametrize("service, features, expected", COMPOSE, ids=[" ".join(row[:2]) for row in COMPOSE])
def test_compose(weft, service, features, expected):
    assert verdict(weft, "services: { web: { %s } }" % service, web(features)) == expected


def test_a_malformed_value_is_an_error_at_its_line_that_no_baseline_accepts(weft):
    verdict(weft, "services:\n  web:\n    ports:\n      - 80:80\n      - 8o:81\n", web("ports: 80"))
    result = weft("conform", "view.hutn", "--baseline", "b.txt", "--create-baseline", status=1)
    assert "app.yaml:5: error: '8o' is no port" in result.stdout


def test_profiles(weft):
    services = "services: { web: { profiles: [live] } }"
    assert verdict(weft, services, web()) == "service"
    assert verdict(weft, services, 'profiles: "live"' + web()) == ""
    weft.write(".env", "COMPOSE_PROFILES=debug,live\n")
    assert verdict(weft, services, web()) == ""


def test_an_override_resets_and_replaces(weft):
    weft.write(
        "live/compose.yaml", "services: { web: { ports: ['80:80'], mem_limit: 1g, scale: 1 }, debug: { scale: 1 } }"
    )
    override = "services: { web: { ports: !override ['443:80'], mem_limit: !reset null, scale: 2 }, debug: !reset {} }"
    weft.write("live/compose.override.yaml", override)
    weft.write(
        "view.hutn", 'Deployment { complete: true descriptors: "live" %s }' % web('ports: 443 replicas: 2 memory: "1G"')
    )
    (found,) = findings(weft, "view.hutn")
    assert found["message"].endswith("but has: none")


def test_networks_of_compose(weft):
    view = web('communicatesWith: Component "db"') + 'Component "db" {}'
    assert verdict(weft, "services: { web: { network_mode: 'service:db' }, db: { networks: [a] } }", view) == ""
    assert verdict(weft, "services: { web: { networks: [$A] }, db: { networks: [$A] } }", view) == "connection?"
    for name in ("web", "db"):
        weft.write(f"stacks/{name}/compose.yaml", "services: { %s: { image: a } }" % name)
    weft.write("view.hutn", 'Deployment { descriptors: "stacks/*/compose.yaml" %s }' % view)
    assert [each["rule"] for each in findings(weft, "view.hutn")] == ["deployment/connection"]


def service(kind, port="port: 80", **more):
    return other("Service", f"type: {kind}, selector: {{ app: web }}, ports: [{{ {port} }}]", **more)


def affinity(*terms):
    spelt = ", ".join(f"{{ matchExpressions: [{{ key: zone, operator: In, values: [{term}] }}] }}" for term in terms)
    required = f"requiredDuringSchedulingIgnoredDuringExecution: {{ nodeSelectorTerms: [{spelt}] }}"
    return workload(f"affinity: {{ nodeAffinity: {{ {required} }} }},")


ON_A = 'allocatedTo: Node "a" %s } Node "b" {} Node "a" {'
SIDECAR = "initContainers: [{ name: log, restartPolicy: Always, %s }],"
SCALER = other(
    "HorizontalPodAutoscaler", "scaleTargetRef: { kind: Deployment, name: web }, minReplicas: 3, maxReplicas: 5"
)
ROUTE = other("HTTPRoute", "parentRefs: [{ name: gate }], rules: [{ backendRefs: [{ name: web, port: 80 }] }]")
INGRESS = other("Ingress", "tls: [{}], rules: [{ http: { paths: [{ backend: { service: { name: web } } }] } }]")
WORKLOADS = {
    "replication controller": (workload(kind="ReplicationController", spec="replicas: 2,"), "replicas: 2", ""),
    "an operator's kind": (workload(kind="Rollout").replace("apps/v1", "argoproj.io/v1"), "", ""),
    "misspelt kind": (workload(kind="Deploymnet"), "", "descriptor"),
    "job": (workload(kind="Job", spec="parallelism: 3,"), "replicas: 1", "replicas"),
    "nested lists": (
        "{ kind: List, items: [{ kind: PodList, items: [{ kind: Pod, metadata: { name: web } }] }] }",
        "",
        "",
    ),
    "autoscaler": (workload(spec="replicas: 2,") + SCALER, "replicas: 2", "replicas"),
    "within its range": (workload() + SCALER, "replicas: 3", ""),
    "a container without a limit": (workload(SIDECAR % "", container=limited("1G")), 'memory: "1G"', "limits"),
    "sidecar": (workload(SIDECAR % limited("1G"), container=limited("1G")), 'memory: "2G"', ""),
    "limit of the pod": (workload(limited("1G") + ","), 'memory: "1G"', ""),
    "limit range": (
        workload() + other("LimitRange", "limits: [{ type: Container, default: { cpu: 1 } }]"),
        'cpu: "1"',
        "",
    ),
    "decimal node": (
        workload("nodeName: a,", container=limited("1Gi")),
        ON_A % 'memory: "1Gi"' + 'memory: "1G"',
        "limits",
    ),
    "no replicas": (workload(spec="replicas: 0,"), "", "replicas"),
    "scaled from none": (
        workload(spec="replicas: 0,") + other("ScaledObject", "scaleTargetRef: { name: web }"),
        "",
        "",
    ),
    "a role": (workload("nodeSelector: { node-role.kubernetes.io/a: '' },"), ON_A % "", ""),
    "any node of a cluster": (workload(), 'allocatedTo: Node "a" } Node "a" {', "node"),
    "one node": (affinity("a"), ON_A % "", ""),
    "either value": (affinity("a, b"), ON_A % "", "node"),
    "either term": (affinity("a", "b"), ON_A % "", "node"),
    "migration": (affinity("a", "b"), ON_A % 'migratesTo: Node "b"', ""),
    "architecture": (workload("nodeSelector: { kubernetes.io/arch: arm64 },"), 'platform: "amd64"', "platform"),
    "default namespace": (workload() + service("LoadBalancer", metadata="namespace: default"), "", "undeclared-port"),
    "other namespace": (workload() + service("LoadBalancer", metadata="namespace: b"), "ports: 80", "port"),
    "node port": (workload() + service("NodePort", "port: 80, nodePort: 30080"), "ports: 30080", ""),
    "open node port": (workload() + service("NodePort"), "ports: 80", "port?"),
    "external address": (workload() + service("ClusterIP, externalIPs: [192.0.2.1]"), "", "undeclared-port"),
    "malformed port": (workload() + service("LoadBalancer", "port: http"), "", "descriptor"),
    "host network": (
        workload("hostNetwork: true,", container="ports: [{ containerPort: 80 }]"),
        "",
        "undeclared-network undeclared-port",
    ),
    "ingress": (workload() + service("ClusterIP") + INGRESS, "", "undeclared-port"),
    "declared ingress": (workload() + service("ClusterIP") + INGRESS, "ports: 443", ""),
    "with its plain port": (workload() + service("ClusterIP") + INGRESS, "ports: 80, 443", ""),
    "gateway": (
        workload() + service("ClusterIP") + ROUTE + other("Gateway", "listeners: [{ port: 8443 }]", "gate"),
        "ports: 8443",
        "",
    ),
    "namesakes": (workload(metadata="namespace: a") + workload(spec="replicas: 2,"), "replicas: 2", "replicas"),
    "one namesake": (
        workload(metadata="namespace: a") + workload(spec="replicas: 2,"),
        'service: "a/web" replicas: 1',
        "",
    ),
    "nothing": ("# soon\n", "", "descriptor"),
    "no workload": (service("ClusterIP"), "", "descriptor"),
    "other YAML": ("services: [mysql]\n", "", "descriptor"),
}


@pytest.mark.parametrize("objects, features, expected", WORKLOADS.values(), ids=WORKLOADS)
def test_workloads(weft, objects, features, expected):
    assert verdict(weft, objects, web(features)) == expected


DENY = other("NetworkPolicy", "podSelector: {}, policyTypes: [Ingress]")
POLICIES = {
    "none": ("", ""),
    "deny": (DENY, "connection"),
    "deny elsewhere": (other("NetworkPolicy", "podSelector: {}", metadata="namespace: b"), ""),
    **{
        rule: (
            DENY + other("NetworkPolicy", f"podSelector: {{ matchLabels: {{ app: db }} }}, ingress: [{{ {rule} }}]"),
            expected,
        )
        for rule, expected in {
            "from: [{ podSelector: { matchLabels: { app: web } } }]": "",
            "from: [{ podSelector: { matchLabels: { app: wbe } } }]": "connection",
            "from: [{ podSelector: { matchExpressions: [{ key: app, operator: DoesNotExist }] } }]": "connection",
            "from: [{ namespaceSelector: { matchLabels: { kubernetes.io/metadata.name: default } } }]": "",
            "from: [{ namespaceSelector: { matchLabels: { team: b } }, podSelector: {} }]": "connection",
            "from: [{ podSelector: { matchExpressions: [{ key: app, operator: In, values: [web] }] } }]": "",
            "ports: [{ port: sql }]": "",
            "ports: [{ port: 5000, endPort: 6000 }]": "",
            "ports: [{ port: 5433 }]": "connection",
        }.items()
    },
    "only DNS": (
        other("NetworkPolicy", "podSelector: {}, policyTypes: [Egress], egress: [{ ports: [{ port: 53 }] }]"),
        "connection",
    ),
}


@pytest.mark.parametrize("policies, expected", POLICIES.values(), ids=POLICIES)
def test_network_policies(weft, policies, expected):
    objects = workload() + workload(name="db", container="ports: [{ name: sql, containerPort: 5432 }]") + policies
    assert verdict(weft, objects, web('communicatesWith: Component "db"') + 'Component "db" {}') == expected


def test_a_name_in_exclude_is_no_namespace(weft):
    objects = workload() + workload(name="tools") + workload(name="shell", metadata="namespace: tools")
    assert verdict(weft, objects, 'complete: true exclude: "tools"' + web()) == "undeclared-service"
    assert verdict(weft, objects, 'complete: true exclude: "tools", "tools/*"' + web()) == ""


def test_kustomize_files_are_followed_but_not_applied(weft):
    weft.write("base/web.json", '{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}}')
    weft.write("base/kustomization.yaml", "resources: [web.json]")
    weft.write("live/kustomization.yaml", "resources: [../base]")
    weft.write("view.hutn", 'Deployment { descriptors: "live" %s }' % web("replicas: 1"))
    assert findings(weft, "view.hutn") == []
    weft.write("live/kustomization.yaml", "resources: [../base]\nreplicas: [{ name: web, count: 3 }]")
    assert [(each["category"], each["line"]) for each in findings(weft, "view.hutn")] == [("not-checked", 2)]


def test_a_kustomize_file_speaks_for_its_folder(weft):
    weft.write("k8s/db.yaml", workload(name="db"))
    weft.write("k8s/web/web.yaml", workload())
    weft.write("k8s/web/kustomization.yaml", "resources: [web.yaml]")
    weft.write("view.hutn", 'Deployment { descriptors: "k8s" %s }' % web())
    assert findings(weft, "view.hutn") == []
    weft.write("k8s/kustomization.yaml", "resources: [db.yaml]")
    assert [each["message"] for each in findings(weft, "view.hutn")] == ["Component 'web' has no service 'web'"]


def test_a_complete_view_cannot_vouch_for_a_release(weft):
    objects = workload() + other("HelmRelease, apiVersion: helm.toolkit.fluxcd.io/v2", "", "redis")
    assert verdict(weft, objects, web()) == ""
    assert verdict(weft, objects, "complete: true " + web()) == "undeclared-service?"
    assert verdict(weft, objects, 'complete: true exclude: "redis"' + web()) == ""
    assert verdict(weft, objects, 'complete: true waive: "redis"' + web()) == ""


def test_a_baseline_accepts_a_missing_descriptor_for_the_services_that_it_had(weft):
    weft.write("a.yaml", workload() + workload(name="cache"))
    weft.write("view.hutn", 'Deployment { descriptors: "a.yaml", "storage.yaml" %s Component "db" {} }' % web())
    weft("conform", "view.hutn", "--baseline", "b.txt", "--create-baseline")
    weft.write("a.yaml", workload(name="cache"))
    assert [each["rule"] for each in findings(weft, "view.hutn", "--baseline", "b.txt")] == ["deployment/descriptor"]


@pytest.mark.parametrize(
    "view, complaint",
    [
        ('descriptors: "k8s/wbe.yml"' + web(), "there is no descriptor k8s/wbe.yml; did you mean 'k8s/web.yml'?"),
        ('descriptors: "k8s", "k8s/*.yaml"' + web(), "there is no descriptor k8s/*.yaml"),
        ('descriptors: "k8s", "docs"' + web(), "docs holds neither compose services nor Kubernetes objects"),
        ('descriptors: "k8s"' + web('service: "wbe"'), "has no service 'wbe'; did you mean 'web'?"),
        ('descriptors: "k8s" exclude: "wbe"' + web(), "exclude 'wbe' matches nothing; did you mean 'web'?"),
        ('descriptors: "k8s"', "the view has no component"),
    ],
)
def test_slips(weft, view, complaint):
    weft.write("k8s/web.yml", workload())
    weft.write("docs/notes.md", "")
    weft.write("view.hutn", "Deployment { %s }" % view)
    assert complaint in weft("conform", "view.hutn", status=1).stdout
