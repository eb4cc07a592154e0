"""What all views share in Chromium: fields, shortcuts, the themes and the frame."""

import shutil

import pytest
from selenium.webdriver import Keys
from support import ROOT
from support.explorer import until

pytestmark = pytest.mark.unsanitized

# The tools that are cut off, on a second row or without their label.
MISFITS = """
const [first, ...tools] = document.querySelectorAll(".toolbar :is(button, input, select)");
const isOut = ({top, right}) => right > innerWidth || top >= first.getBoundingClientRect().bottom;
const isMute = (tool) => getComputedStyle(tool).fontSize === "0px";
return tools.filter((tool) => isOut(tool.getBoundingClientRect()) || isMute(tool)).map((tool) => tool.outerHTML);
"""
UNDER_TOAST = """
const toast = document.querySelector(".toast").getBoundingClientRect();
return toast.top < document.querySelector(".console").getBoundingClientRect().bottom;
"""


def value(page, name):
    return page.control(name).get_property("value")


def misfits(page):
    page.resize(1024, 700)
    return page.driver.execute_script(MISFITS)


def use_theme(page, theme):
    features = [{"name": "prefers-color-scheme", "value": theme}]
    page.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})


def test_a_field_commits_once_to_its_own_object_or_restores_its_value(weft, explore):
    page = explore("shop.hutn")
    page.type("nHome", Keys.ENTER, "nCart", Keys.ENTER)
    until(lambda: sorted(page.drawn("node")) == ["Cart", "Home"], "both states")

    for ambiguous in "2,5", "1,000":
        page.fill("Weight", ambiguous + Keys.ENTER)
        page.wait_for("with no comma", ".toast")
        assert value(page, "Weight") == ""
    assert not page.driver.execute_script(UNDER_TOAST)
    page.type("2.5", Keys.ENTER)
    page.fill("Name", Keys.BACKSPACE + Keys.TAB)
    assert value(page, "Name") == "Cart"
    page.fill("Name", "Dropped" + Keys.ESCAPE)
    assert value(page, "Name") == "Cart"

    page.fill("Expected result", "One item")
    page.click("Add an action to")
    page.type(Keys.DOWN, Keys.ESCAPE, Keys.DELETE, Keys.DOWN)
    assert page.all("[role=menu]")
    page.type(Keys.ESCAPE)
    page.click("End")
    page.type(Keys.DELETE, "n")
    assert sorted(page.drawn()) == ["Cart", "Home"] and value(page, "Expected result") == "One item"

    page.fill("Name", "Ann's ")
    page.driver.execute_cdp_cmd("Input.imeSetComposition", {"text": "かご", "selectionStart": 2, "selectionEnd": 2})
    page.driver.execute_cdp_cmd("Input.dispatchKeyEvent", {"type": "rawKeyDown", "key": "Enter"})
    page.driver.execute_cdp_cmd("Input.insertText", {"text": "籠"})
    page.click_at("Home")
    until(lambda: value(page, "Name") == "Home", "the other state")
    assert sorted(page.drawn()) == ["Ann's 籠", "Home"]

    page.click("Add an action to")
    page.click("Home")
    page.type("stay", Keys.ENTER)
    page.control("To").send_keys(Keys.DOWN)
    until(lambda: page.drawn("edge:simple"), "the edge to turn")
    page.ctrl("z")
    until(lambda: page.drawn("edge:loop") == ["stay"], "the loop again")

    page.click_at("Home")
    page.type(Keys.F2, "Door")
    page.save()
    found = weft("query", "shop.hutn", 'all("Node"):collect(function(n) return n.name .. " " .. (n.weight or 1) end)')
    assert found.stdout == "Door 1\nAnn's 籠 2.5\n"


def test_keys_and_clicks_wait_for_a_field_that_waits_for_the_server(weft, explore):
    shutil.copytree(ROOT / "examples/catalogue", weft.folder, dirs_exist_ok=True)
    page = explore("draft.hutn", "-m", "catalogue.emf")
    page.wait_for("Mary Shelley")
    page.driver.execute_script(
        "const go = fetch, gate = new Promise((open) => (window.openGate = open));"
        "window.fetch = (...request) => gate.then(() => go(...request))"
    )
    page.type(Keys.DOWN, Keys.ENTER, "Ann O'Cén", Keys.BACKSPACE, "a")
    page.all(".objects [role=option]")[-1].click()
    assert not page.driver.execute_script("return dispatchEvent(new Event('beforeunload', {cancelable: true}))")
    page.driver.execute_script("openGate()")
    page.wait_for("Ann O'Céa", ".objects")
    page.wait_for("Beowulf", ".objects [aria-selected=true]")
    assert "Mary Shelley" not in page.texts(".objects")[0]
    assert not page.all("dialog")

    # A wait that the lost connection cuts short does not block the save.
    page.settle()
    page.driver.execute_script(
        "window.online = fetch; window.fetch = (url, post) => new Promise((_, fail) => post || fail())"
    )
    page.type(Keys.UP, Keys.ENTER)
    page.driver.execute_script("dispatchEvent(new Event('focus'))")
    page.wait_for("may not have been done")
    page.driver.execute_script("window.fetch = online; dispatchEvent(new Event('focus'))")
    page.wait_for("Ann O'Céa", ".objects")
    page.save()
    assert "Ann O'Céa" in weft.read("draft.hutn") and misfits(page) == []


def test_the_theme_follows_the_system_and_a_picture_is_exported_light(weft, explore):
    page = explore("shop.hutn")
    page.type("nHome", Keys.ENTER)
    colours = "return [getComputedStyle(document.body).backgroundColor, cy.nodes().style('color')]"
    light, dark = ["rgb(255, 255, 255)", "rgb(28,37,51)"], ["rgb(27, 33, 43)", "rgb(228,233,241)"]
    try:
        use_theme(page, "light")
        until(lambda: page.on_canvas(colours) == light, "the light theme")
        use_theme(page, "dark")
        until(lambda: page.on_canvas(colours) == dark, "the dark theme")
        page.click("Export")
        page.click("Picture as SVG")
        picture = page.download("shop.svg").read_text()
        assert light[1] in picture and dark[1] not in picture and "var(" not in picture
        assert page.on_canvas(colours) == dark
    finally:
        use_theme(page, "")
    assert misfits(page) == []


def test_the_other_views_toolbars_fit_in_1024_pixels(weft, explore):
    for file in "checkout/checkout.puml", "robots/draft.levels", "piggybank/access.hutn":
        assert misfits(explore(ROOT / "examples" / file)) == [], file
