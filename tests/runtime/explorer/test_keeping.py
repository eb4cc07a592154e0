"""Work outlives the page and the server, and each tab and setting belongs to its file."""

import json
import os
import signal

import pytest
from selenium.webdriver import Keys
from support import ROOT
from support.explorer import Page, Server, until

pytestmark = pytest.mark.unsanitized

GRAPH = """graph {
  Graph "G" {
    nodes: Node "A" { start: true }, Node "B" { final: true }
    edges: Edge { action: "go" source: Node "A" target: Node "B" }
  }
}
"""
LIMIT = "Most states a test"


def rename(page, old, new, last=Keys.ENTER):
    page.settle()
    page.click_at(old)
    page.type(Keys.F2, new, last)


def shows(page, name):
    until(lambda: name in page.drawn("node"), f"the state {name}")


def save_as(page, name):
    page.fill("New file", name)
    page.type(Keys.ENTER)
    page.wait_for(name, "h1")
    page.settle()


def is_kept(server, text):
    """As unsaved work; settings may hold names too."""
    return any(text in json.dumps(json.loads(record).get("work")) for record in server.post("records")["result"])


def forgive_lost_connections(chromium):
    assert all(entry["source"] == "network" for entry in chromium.get_log("browser"))


def test_work_outlives_the_page_and_the_server(weft, explore, serve, chromium):
    weft.write("g.hutn", GRAPH)
    page = explore("g.hutn")
    first = page.server
    page.click("Generation")
    page.fill(LIMIT, "7" + Keys.ENTER)
    rename(page, "B", "Typing", "")
    chromium.refresh()
    page.wait_for("Restored your unsaved work", ".banners")
    shows(page, "Typing")
    page.click("Download your work")
    page.control("Download g.hutn")
    page.click("Close")
    page.ctrl(Keys.ENTER)
    page.wait_for("1 test", ".coverage")

    # It takes no more calls, though the page cannot tell until it is gone.
    first.process.send_signal(signal.SIGSTOP)
    rename(page, "A", "Late")
    page.click("Download your work")
    page.click("Download a work file")
    work = page.download("g.hutn.weft-work")
    first.process.send_signal(signal.SIGINT)
    first.process.send_signal(signal.SIGCONT)
    first.process.communicate()
    page.wait_for("weft explore is not running")
    assert not page.all(".frame") and "1 test" not in page.texts("body")[0]
    page.click("Download g.hutn, without the last edits")
    assert 'Node "Typing"' in page.download("g.hutn").read_text()
    assert page.texts("code") == ["weft explore g.hutn"]

    weft.write("g.hutn", GRAPH + "// changed\n")
    second = serve(weft.folder / "g.hutn", "--port", first.port)
    chromium.execute_script("dispatchEvent(new Event('focus'))")
    page.wait_for("was started anew")
    old = chromium.current_window_handle
    chromium.switch_to.new_window("tab")
    page, new = Page(chromium, second, page.downloads), chromium.current_window_handle
    chromium.switch_to.window(old)
    page.wait_for("Your work goes on in a newer tab")
    chromium.close()
    chromium.switch_to.window(new)
    page.wait_for("have changed on disk since", ".banners")
    shows(page, "Late")
    assert page.command().endswith("--max-nodes 7")
    page.ctrl("s")
    page.click("Discard my edits")
    page.click("Discard")
    shows(page, "B")
    until(lambda: not is_kept(second, "Late"), "the work to be forgotten")

    page.click("Download your work")
    until(lambda: page.all("dialog input[type=file]"))[0].send_keys(str(work))
    page.wait_for("Restored your unsaved work", ".banners")
    page.ctrl("s")
    page.wait_for("has changed on disk", "dialog")
    save_as(page, "mine.hutn")
    assert 'Node "Late"' in weft.read("mine.hutn") and weft.read("g.hutn") == GRAPH + "// changed\n"
    assert not is_kept(second, "Late")

    assert explore(weft.write("other.hutn", GRAPH).name).command() == "weft paths other.hutn"
    forgive_lost_connections(chromium)


def test_a_tab_keeps_its_file_and_its_work(weft, explore, chromium):
    weft.write("g.hutn", GRAPH)
    page = explore("g.hutn")
    rename(page, "B", "First")
    until(lambda: is_kept(page.server, "First"), "the work to be kept")
    first = chromium.current_window_handle
    chromium.switch_to.new_window("tab")
    try:
        page.reload()
        page.wait_for("Another tab has unsaved work", ".banners")
        rename(page, "B", "Second")
        page.click("Save as")
        save_as(page, "copy.hutn")
        chromium.refresh()
        shows(page, "Second")
        assert page.texts("h1") == ["copy.hutn"] and not page.all(".unsaved")
    finally:
        chromium.close()
        chromium.switch_to.window(first)

    page.click("Tree")
    page.click("Switch without saving")
    page.wait_for("waits in Graph planner", ".banners")
    page.click("Open it")
    page.wait_for("Restored your unsaved work", ".banners")
    assert page.texts("h1") == ["g.hutn"] and weft.read("g.hutn") == GRAPH
    rename(page, "First", "Unconfirmed", "")
    page.save()
    assert 'Node "Unconfirmed"' in weft.read("g.hutn") and 'Node "Second"' in weft.read("copy.hutn")


def test_only_views_that_can_open_the_file_are_offered(weft, chromium, explore):
    weft.write("blocked", "")
    server = Server(weft, "new.hutn", "--no-open", environment={"XDG_STATE_HOME": str(weft.folder / "blocked")})
    try:
        page = Page(chromium, server, weft.folder)
        page.wait_for("not kept when weft explore stops", ".banners")
        page.click_at((200, 200), times=2)
        page.type("Home", Keys.ENTER)
        page.click("Plan editor")
        page.click("Save and switch")
        page.wait_for("That view cannot open new.hutn")
        assert page.texts("[aria-label=View] button") == ["Graph planner", "Tree"]
        chromium.get(server.url + "&view=plan")
        page.wait_for("The file cannot be opened")
        page.click("Open in Graph planner")
        shows(page, "Home")
        chromium.get("about:blank")
    finally:
        server.stop()


def test_a_file_opens_in_the_view_that_suits_it(weft, serve):
    def views(*arguments):
        return [row["name"] for row in serve(*arguments).post("open")["result"]["views"]]

    assert views("new.hutn", "-m", ROOT / "examples/catalogue/catalogue.emf") == ["model"]
    weft.write("plan.hutn", 'Plan { Project "Shop" {} }')
    for name in ("plan.xmi", "plan.json"):
        weft("convert", "plan.hutn", "-o", name)
        assert views(name) == ["plan", "model"]


def test_the_state_is_private_and_pruned_and_gives_the_last_port(weft, serve):
    server = serve("g.hutn")
    folder = server.state / "weft/explorer"
    assert "result" not in server.post("keep", parameters={"id": "../a", "text": "out"})
    for name in ("a", "b", "c"):
        server.post("keep", parameters={"id": name, "text": name})
    os.utime(next(folder.glob("*-a")), (0, 0))
    large = next(folder.glob("*-c"))
    os.truncate(large, 1 << 30)
    os.utime(large, (0, large.stat().st_mtime - 60))
    assert folder.stat().st_mode & 0o777 == 0o700
    assert serve("other.hutn").post("records")["result"] == []
    server.stop()
    again = serve(weft.folder / "g.hutn")
    assert again.post("records")["result"] == ["b"]
    assert again.port == server.port and again.token != server.token
    assert serve("g.hutn").port != again.port


def test_a_file_that_was_removed_can_be_made_anew(weft, serve):
    file = weft.write("g.hutn", GRAPH)
    server = serve("g.hutn")
    opened = server.post("open")["result"]
    file.unlink()
    assert server.call("save", opened) == {"name": "g.hutn", "conflict": "g.hutn"}
    assert server.call("save", opened, name="g.hutn")["written"] == ["g.hutn"] and weft.read("g.hutn") == GRAPH


def test_messages_name_the_users_files(weft, serve):
    weft.write("g.hutn", GRAPH)
    server = serve("g.hutn")
    opened = server.post("open")["result"]
    answer = server.post("plan", **opened, parameters={"earlier": {"name": "old plan.xlsx", "base64": "AAAA"}})
    assert json.loads(answer["log"])["file"] == "old plan.xlsx"
