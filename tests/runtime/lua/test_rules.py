"""Transformations."""

import re

import pytest

START = 'local rules = weft.transformation({ from = "shop", to = "shop" })\n'
NAMED = "local function named(prefix) return function(source, out) out.name = prefix .. source.name end end\n"


def transform(weft, rules, *arguments, **options):
    return weft.script(START + NAMED + rules + "\nreturn rules", *arguments, **options)


def names(weft, file, of="model:roots()"):
    return weft("query", file, f'{of}:collect("name")', "-m", "shop.ecore").stdout.split()


def test_roots_follow_their_sources_whatever_the_order_of_rules(shop):
    rules = """
        rules:rule("Book", { from = "Book", to = "Item", map = named("book-") })
        rules:rule("Item", { from = "Item", exact = true, to = "Item", map = function(item, out, run)
          out.name = item.name
          for index = 2, item.count do run:create("Item", { name = item.name .. index }) end
        end })
        rules:rule("Shop", { from = "Shop", to = "Shop", map = named("") })
    """
    transform(shop, rules, "shop.xmi", "-o", "out.xmi")
    assert names(shop, "out.xmi") == ["corner", "pen", "pen2", "pen3", "ink", "book-atlas"]


def test_an_extending_rule_replaces_its_parent_and_runs_both_bodies(shop):
    rules = """
        rules:rule("Item", { from = "Item", to = "Item", map = named(""), when = function(i) return i.name ~= "ink" end })
        rules:rule("Book", { extends = "Item", from = "Book", to = "Book", map = function(book, out)
          out.name = out.name .. ":" .. book.isbn
        end })
    """
    transform(shop, rules, "shop.xmi", "-o", "out.xmi")
    assert names(shop, "out.xmi") == ["pen", "atlas:1-23"]


def test_a_lazy_rule_applies_once_and_only_on_demand(shop):
    rules = """
        rules:rule("Item", { lazy = true, from = "Item", to = "Item", map = function(item, out, run)
          out.name, out.next = item.name, run:equivalent(item.next)
        end })
        rules:rule("Spare", { lazy = true, from = "Book", to = "Item", map = named("spare-") })
        rules:rule("Shop", { from = "Shop", to = "Shop", map = function(shop, out, run)
          out.items = { run:equivalent(shop.items[1]), run:equivalent(shop.items[3], "Spare") }
          out.favourite = run:equivalent(shop.items[1])
        end })
        rules:post(function(run) print(run:source(run.target:root().items[2])) end)
    """
    assert transform(shop, rules, "shop.xmi", "-o", "out.xmi").stdout == "Book 'atlas'\tSpare\n"
    assert names(shop, "out.xmi", 'all("Item")') == ["pen", "spare-atlas", "ink"]


@pytest.mark.unsanitized
@pytest.mark.parametrize("lazy", ["false", "true"])
def test_a_reference_chain_of_a_million_overflows_no_stack(shop, lazy):
    count = 1_000_000
    items = "".join(f'<items next="//@items.{index + 1}"/>' for index in range(count - 1)) + "<items/>"
    shop.write("chain.xmi", f'<s:Shop xmlns:s="urn:test:shop" favourite="//@items.0">{items}</s:Shop>'.encode())
    rules = f"""
        rules:rule("Shop", {{ from = "Shop", to = "Shop", map = function(shop, out, run)
          out.favourite = run:equivalent(shop.favourite)
        end }})
        rules:rule("Item", {{ lazy = {lazy}, from = "Item", to = "Item", map = function(item, out, run)
          out.next = run:equivalent(item.next)
        end }})
        rules:post(function(run) print(#weft.list({{ run.target:root().favourite }}):closure("next")) end)
    """
    assert transform(shop, rules, "chain.xmi", "-o", "out.xmi").stdout == f"{count - 1}\n"


def test_in_place_with_parameters_and_a_module(shop):
    shop.write("lib/prices.lua", "return { raise = function(price, by) return price + tonumber(by) end }")
    source = """
        local rules = weft.transformation({ from = "shop", in_place = true })
        rules:rule("Raise", { from = "Item", map = function(item)
          item.price = require("lib.prices").raise(item.price, weft.params.by)
          if item.name == "ink" then weft.delete(item) end
        end })
        rules:rule("Gift", { from = "Book", to = "Book", map = function(book, gift)
          gift.name, gift.shop = "gift", book.shop
        end })
        return rules
    """
    shop.script(source, "shop.xmi", "-D", "by=2", "--in-place")
    assert names(shop, "shop.xmi", "root.items") == ["pen", "atlas", "gift"]
    assert shop("query", "shop.xmi", 'root.items:collect("price")').stdout.split() == ["3.5", "2.0", "0.0"]
    assert "next" not in shop.read("shop.xmi")


def test_a_chain_writes_only_its_last_result(shop):
    source = """
        local function step(prefix)
          local rules = weft.transformation({ from = "shop", to = "shop" })
          rules:rule("Shop", { from = "Shop", to = "Shop", map = function(s, out) out.name = prefix .. s.name end })
          return rules
        end
        return weft.chain(step("a-"), function(model) model:root().name = model:root().name:upper() end, step("b-"))
    """
    shop.script(source, "shop.xmi", "-o", "out/last.xmi")
    assert names(shop, "out/last.xmi") == ["b-A-CORNER"] and len(list((shop.folder / "out").iterdir())) == 1


def test_the_trace_is_a_model_and_the_profile_counts(shop):
    rules = 'rules:rule("Twice", { from = "Book", to = { "Item", "Item" }, map = function(b, t) t[2].name = "x" end })'
    options = ["shop.xmi", "-o", "out/a.xmi", "--trace", "out/trace.xmi"]
    assert transform(shop, rules, *options, "--list-outputs").stdout.split() == ["out/a.xmi", "out/trace.xmi"]
    assert not (shop.folder / "out").exists()
    assert re.search(r" 1  Twice$", transform(shop, rules, *options, "--profile").stderr, re.M)
    query = "{ root.links[1].rule, root.links[1].source.name, root.links[1].targets[2].name }"
    assert shop("query", "out/trace.xmi", query, "-m", "shop.ecore").stdout.split() == ["Twice", "atlas", "x"]


@pytest.mark.parametrize(
    "rules, message",
    [
        ('rules:rule("A", { from = "Iten", to = "Item" })', "package shop has no class 'Iten'; did you mean 'Item'?"),
        (
            'rules:rule("A", { from = "Item", to = "Item", map = function(a, b, run) b.next = run.equivalent(a.next) end })',
            "write run:equivalent(...), with a colon",
        ),
        ('rules:rule("A", { from = "Item", too = "Item" })', "rule 'A' has no field 'too'; did you mean 'to'?"),
        ('rules:rule("A", { from = "Item", to = "Named" })', "rule 'A' cannot make a Named, which is abstract"),
        ('rules:rule("A", { from = "Item", extends = "B" })', "no rule is called 'B'"),
        ('rules:rule("A", { from = "Item", to = "DB!Item" })', "no model is called 'DB'; name one with --in or --out"),
        (
            'rules:rule("A", { from = "Book", to = "Item", map = function(book, out) out.isbn = 1 end })',
            "class Item has no feature 'isbn'",
        ),
    ],
)
def test_a_failing_rule_is_located_and_leaves_the_output(shop, rules, message):
    shop.write("out.xmi", "before")
    result = transform(shop, rules, "shop.xmi", "-o", "out.xmi", status=2)
    assert result.stderr.startswith(f"script.lua:3:1: error: {message}")
    assert shop.read("out.xmi") == "before" and not list(shop.folder.glob(".weft*"))


def test_an_error_names_the_rule_and_its_source(shop):
    rules = (
        'rules:rule("A", { from = "Book", map = function(book, _, run) run:fail(book.likes[1], "no %s", "pens") end })'
    )
    assert transform(shop, rules, "shop.xmi", status=2).stderr.splitlines() == [
        "shop.xmi:2:3: error: no pens",
        "shop.xmi:4:3: note: in rule 'A', for Book 'atlas'",
    ]


def test_a_model_of_another_metamodel_and_a_forgotten_return_are_errors(shop):
    result = transform(shop, 'rules:rule("A", { from = "Item" })', "shop.ecore", status=2)
    assert re.match(r"shop.ecore:\d+:\d+: error: this is a model of ecore, but the rules are for shop", result.stderr)
    assert "does it end with 'return'" in shop.script(START, "shop.xmi", "-o", "out.xmi", status=2).stderr


def test_check_finds_a_stale_result_and_writes_nothing(shop):
    def check(prefix, *options, status=0):
        rule = f'rules:rule("A", {{ from = "Shop", to = "Shop", map = named("{prefix}") }})'
        transform(shop, rule, "shop.xmi", "-o", "out.hutn", *options, status=status)

    check("a-")
    check("a-", "--check")
    check("b-", "--check", status=1)
    shop.script('weft.write("out.hutn", "x")', "-o", "out.hutn", "--check", status=2)
    assert names(shop, "out.hutn") == ["a-corner"]


@pytest.mark.parametrize("kind", ["transformation", "validation", "generation"])
def test_a_forgotten_return_is_no_success(shop, kind):
    result = shop.script(f"local rules = weft.{kind}()", "shop.xmi", status=2)
    assert result.stderr.startswith(
        f"script.lua:1:1: error: this {kind} is never applied; end the script with 'return'"
    )
