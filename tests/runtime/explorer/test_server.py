"""The server's guards, its workers, and how the command starts and ends."""

import json
import os
import shutil
import signal
import socket
from pathlib import Path

import pytest
from support import ROOT
from support.explorer import Server, until

PARCELS = ROOT / "examples/paths/parcels.hutn"
ENDLESS = {"all": True, "max-paths": 9000000, "max-nodes": 19}


@pytest.fixture
def server(weft, serve):
    shutil.copy(PARCELS, weft.folder)
    return serve("parcels.hutn")


def status(server, method, target, body=None, **headers):
    return server.send(method, target.replace("TOKEN", server.token), body, headers).getresponse().status


def test_only_the_token_opens_anything(server):
    near = server.token[:-1] + ("0" if server.token[-1] != "0" else "1")
    for method, path in [("GET", "/"), ("GET", "/main.js"), ("GET", "/alive"), ("POST", "/api/open")]:
        body = "{}" if method == "POST" else None
        assert status(server, method, f"{path}?token=TOKEN", body) == 200
        for query in ["", "?token=", "?token", f"?token={near}", f"?token={near[:-1]}", "?token=TOKEN0", "?x=TOKEN"]:
            assert status(server, method, path + query, body) == 403, query


def test_other_hosts_and_origins_are_refused(server):
    own, named = f"127.0.0.1:{server.port}", f"localhost:{server.port}"
    target = "/api/open?token=TOKEN"
    assert status(server, "POST", target, "{}", Origin=f"http://{own}") == 200
    assert status(server, "POST", target, "{}", Host=named, Origin=f"http://{named}") == 200
    for host in ["shop.example", f"shop.example:{server.port}", "127.0.0.1", f"{own}0", f"{own}.example", ""]:
        assert status(server, "POST", target, "{}", Host=host) == 403, host
    for origin in ["null", "http://shop.example", "http://127.0.0.1:1", f"https://{own}", f"http://{own}.example"]:
        assert status(server, "POST", target, "{}", Origin=origin) == 403, origin
        assert status(server, "GET", "/?token=TOKEN", Origin=origin) == 403, origin


def test_no_other_file_is_read_or_written(weft, server):
    secret = weft.write("secret.txt", "Test P1")
    for path in ["/parcels.hutn", "/secret.txt", "/../secret.txt", "/%2e%2e/secret.txt", f"/{secret}", "/api/open"]:
        assert status(server, "GET", f"{path}?token=TOKEN") == 404, path
    assert "neither opened nor written" in server.post("open", file="secret.txt")["log"]
    opened = server.post("open", path="secret.txt")["result"]
    assert opened["file"] == "parcels.hutn"
    names = {"previous": "secret.txt", "export": "out.hutn", "output": "out.txt", "depfile": "out.d"}
    log = server.post("plan", **opened, parameters={"options": names})["log"]
    assert log == "Parcels: 11 tests, 97 steps, 67 of 67 edges; optimal\n"
    assert server.call("export", opened, options=names, name=f"{weft.folder}/out.txt")["base64"]
    (weft.folder / "link.hutn").symlink_to("out.hutn")
    (weft.folder / "inner").mkdir()
    for name in ["secret.txt", "parcels.hutn", "link.hutn", "inner/a.hutn", f"{weft.folder}/a.hutn", ".a.hutn", "a.sh"]:
        assert "fault" in server.call("save", opened, name=name), name
    assert {path.name for path in weft.folder.rglob("*")} == {"parcels.hutn", "secret.txt", "link.hutn", "inner"}


def test_it_listens_on_loopback_alone(server):
    rows = [line.split() for name in ("tcp", "tcp6") for line in Path("/proc/net", name).read_text().splitlines()]
    listening = [row[1] for row in rows if row[1].endswith(f":{server.port:04X}") and row[3] == "0A"]
    assert listening == [f"0100007F:{server.port:04X}"]


def test_the_page_may_load_nothing_from_elsewhere(server):
    policy = server.send("GET", f"/?token={server.token}").getresponse().getheader("Content-Security-Policy")
    assert policy.startswith("default-src 'none'; script-src 'self'; connect-src 'self';") and "http" not in policy


def test_large_and_malformed_requests_leave_it_serving(server):
    assert status(server, "POST", "/api/open?token=TOKEN", **{"Content-Length": str((32 << 20) + 1)}) == 413
    assert status(server, "GET", "/?token=TOKEN", Cookie="x" * 66000) in (400, 413)
    assert status(server, "DELETE", "/?token=TOKEN") == 404
    with socket.create_connection(("127.0.0.1", server.port)) as connection:
        connection.sendall(b"nonsense\r\n\r\n")
        assert b" 400 " in connection.recv(100)
    for name, body in [
        ("open", ""),
        ("open", "{"),
        ("plan", "[]"),
        ("plan", '{"view": "graph"}'),
        ("x", '{"view": "graph"}'),
    ]:
        answer = json.load(server.send("POST", f"/api/{name}?token={server.token}", body).getresponse())
        assert "result" not in answer and json.loads(answer["log"])["severity"] == "error"
    assert "result" in server.post("open")


def test_hanging_up_stops_the_work_and_others_go_on_meanwhile(server):
    request = json.dumps({**server.post("open")["result"], "parameters": {"options": ENDLESS}})
    connection = server.send("POST", f"/api/plan?token={server.token}", request)
    until(server.workers)
    assert "result" in server.post("open")
    connection.close()
    until(lambda: not server.workers())

    connection = server.send("POST", f"/api/plan?token={server.token}", request)
    (worker,) = until(server.workers)
    server.stop()
    assert not Path("/proc", worker).exists()


def test_a_worker_that_is_killed_leaves_a_diagnostic(server):
    request = json.dumps({**server.post("open")["result"], "parameters": {"options": ENDLESS}})
    connection = server.send("POST", f"/api/plan?token={server.token}", request)
    (worker,) = until(server.workers)
    os.kill(int(worker), signal.SIGKILL)
    record = json.loads(json.load(connection.getresponse())["log"])
    assert record == {"id": "system/failure", "severity": "error", "message": "the work was stopped: Killed"}


def test_it_opens_the_browser_and_leaves_no_temporary_file(weft):
    weft.write("bin/xdg-open", '#!/bin/sh\necho "$1" > opened').chmod(0o755)
    (weft.folder / "tmp").mkdir()
    environment = {"PATH": str(weft.folder / "bin"), "TMPDIR": str(weft.folder / "tmp")}
    server = Server(weft, "new.hutn", environment=environment)
    try:
        until(lambda: (weft.folder / "opened").exists() and weft.read("opened") == server.url + "\n")
        assert "result" in server.post("open")
    finally:
        server.stop()
    assert not list((weft.folder / "tmp").iterdir()) and not (weft.folder / "new.hutn").exists()


def test_each_run_has_its_own_token_and_port(weft, serve, server):
    assert serve("parcels.hutn").token != server.token and len(server.token) >= 32
    assert "cannot listen on port" in weft("explore", "parcels.hutn", "--port", server.port, status=2).stderr


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["broken.hutn"], "broken.hutn:1:"),
        (["."], "opens a regular file"),
        (["absent/new.hutn"], "folder does not exist"),
        (["new.hutn", "--view", "grpah"], "did you mean 'graph'"),
        (["new.hutn", "--port", "70000"], "from 0 to 65535"),
    ],
)
def test_what_cannot_be_opened_is_said_at_once(weft, arguments, message):
    weft.write("broken.hutn", "graph { Graph { nodes: ] } }")
    result = weft("explore", *arguments, "--no-open", status=2)
    assert message in result.stderr and not result.stdout


@pytest.mark.parametrize("style", ["text", "ids", "json"])
def test_it_is_said_as_any_command_says_it(weft, style):
    weft.write("broken.hutn", "graph { Graph { nodes: ] } }")
    words = ("broken.hutn", "--diagnostics", style)
    assert weft("explore", *words, "--no-open", status=2).stderr == weft("info", *words, status=2).stderr


def test_a_confined_script_cannot_serve(weft):
    assert "unless --unconfined" in weft.script('require("weft.server").token()', status=2).stderr
