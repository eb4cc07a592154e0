"""Objects, lists and the language that scripts see."""

import json
import random

import pytest

PRELUDE = "local model = weft.inputs[1]; local shop = model:root(); local pen, ink, atlas = table.unpack(shop.items)\n"


def printed(weft, source):
    return weft.script(PRELUDE + source, "shop.xmi").stdout.replace("\t", " ").splitlines()


def test_values_have_their_types_and_defaults(shop):
    source = """
        print(pen.count, pen.price, pen.sold, pen.size, ink.size, pen.rank, #pen.tags, ink.previous, pen.shop)
        pen.count, pen.rank, pen.tags = 0, 0, { "a b", "c" }
        print(pen:eIsSet("count"), pen:eIsSet("rank"), pen.tags:join("|"), model:find("1-23"), weft.fragment(ink))
    """
    assert printed(shop, source) == [
        "3 1.5 false small large nil 0 Item 'pen' Shop 'corner'",
        "false true a b|c Book 'atlas' //@items.1",
    ]


def test_collection_operations(shop):
    source = """
        local items = shop.items
        print(items:select(function(i) return i.count > 0 end):collect("name"):join(), items:reject("next"):size())
        print(items:sortBy("name"):collect("name"):join(","), items:collect("count"):sum(), items:collect("count"):max())
        print(items:exists("next"), items:forAll("next"), items:one("next"), items:isUnique("size"), items:includes(ink))
        print(weft.list({ atlas }):closure(function(i) return i.likes:including(i.next) end):join(" "))
        print(#model:all("Item"), #model:allOfType("Item"), atlas:isKindOf("Named"), atlas:isTypeOf("shop.Item"))
        print(weft.referrers(pen):join(" "), weft.referrers(pen, "likes")[1], #shop:eAllContents())
        table.sort(items, function(a, b) return a.name < b.name end)
        print(items:collect("name"):join(","), weft.list({ 1, { 2, { 3 } } }):flatten():join())
    """
    assert printed(shop, source) == [
        "penink 2",
        "atlas,ink,pen 4 3",
        "true false true false true",
        "Item 'pen' Item 'ink'",
        "3 2 true false",
        "Item 'ink' Book 'atlas' Book 'atlas' 3",
        "atlas,ink,pen 123",
    ]


def test_derived_features_and_operations_take_the_most_specific_definition(shop):
    source = """
        weft.define("Item", { total = function(item) return item.count * item.price end })
        weft.operations("Item", { label = function(item, mark) return mark .. item.name end })
        print(pen.total, atlas:label("#"))
        weft.operations("Book", { label = function(book) return book.isbn end })
        print(pen:label("#"), atlas:label("#"))
    """
    assert printed(shop, source) == ["4.5 #atlas", "#pen 1-23"]


@pytest.mark.parametrize(
    "statement, cause",
    [
        ("print(pen.nmae)", "class Item has no feature 'nmae'; did you mean 'name'?"),
        ("print(pen.nickname)", "class Item has no feature 'nickname'; did you mean 'name'?"),
        ('model.all("Item")', "write model:all(...), with a colon"),
        ("weft.load(weft.params.file)", "weft.load takes a path, not nil"),
        ('weft.save("out.xmi", model)', "weft.save takes a model first, not out.xmi"),
        ("pen.cuont = 1", "class Item has no feature 'cuont'; did you mean 'count'?"),
        ('model:all("Iten")', "package shop has no class 'Iten'; did you mean 'Item'?"),
        ('pen:isKindOf("Bok")', "package shop has no class 'Bok'; did you mean 'Book'?"),
        ('model:create("Item", { prize = 1 })', "class Item has no feature 'prize'; did you mean 'price'?"),
        ('model:create("Named")', "class Named is abstract, so it has no objects of its own"),
        ('pen.count = "3"', "Item.count takes EInt, not the string '3'"),
        ("pen.count = 1 << 40", "Item.count takes EInt, not 1099511627776"),
        ('pen.size = "larg"', "Item.size takes Size, not the string 'larg'; did you mean 'large'?"),
        ("pen.next = shop", "Item.next takes Item, not Shop 'corner'"),
        ("shop.items = pen", "Shop.items holds many values: assign a list, or use :add()"),
        ("shop.branches:add(shop)", "Shop 'corner' would contain itself"),
        ('pen.name = "\\255"', "a model holds UTF-8 text without NUL characters, and this is not"),
        ("print(pen.total)", "Item.total is derived, and nothing defines it; see weft.define"),
        ("shop.items:selct()", "'items' is a list, which has no 'selct'; did you mean 'select'?"),
        ("weft.delete(ink); pen.next = ink", "Item.next takes Item, not Item 'ink', which was deleted"),
        (
            'print(model:all("Item").price)',
            """this is a list, which has no 'price'; for that of each item, use :collect("price")""",
        ),
        ("weft.lod()", "weft has no 'lod'; did you mean 'load'?"),
        ("total = 1", "'total' is not declared; put 'local' before it"),
        ("local x = = 1", "unexpected symbol near '='"),
    ],
)
def test_a_mistake_is_reported_at_its_line(shop, statement, cause):
    assert shop.script(PRELUDE + statement, "shop.xmi", status=2).stderr == f"script.lua:2:1: error: {cause}\n"


def test_pairs_sort_and_random_repeat(weft):
    source = """
        local keys, items = {}, {}
        for key in pairs({ b = 1, a = 1, [2] = 1, [1.5] = 1, ab = 1, [true] = 1 }) do keys[#keys + 1] = key end
        for index = 1, 300 do items[index] = { key = math.random(9), index = index } end
        table.sort(items, function(a, b) return a.key < b.key end)
        print(weft.list(keys):join(" "))
        print(require("weft.json").encode(items))
    """
    output = weft.script(source).stdout
    keys, items = output.splitlines()
    pairs = [(item["key"], item["index"]) for item in json.loads(items)]
    assert keys == "1.5 2 a ab b true" and pairs == sorted(pairs) and len(set(pairs)) == 300
    assert weft.script(source).stdout == output != weft.script(source, "--seed", 2).stdout


class Mirror:
    """EMF's rules for containment and opposites, on plain dictionaries."""

    def __init__(self, shops, items):
        self.items = {shop: [] for shop in shops}
        self.likes = {item: [] for item in items}
        self.next = {}

    def place(self, item, shop):
        if shop is None or item not in self.items[shop]:
            self.items = {each: [i for i in held if i != item] for each, held in self.items.items()}
            self.items.get(shop, []).append(item)

    def chain(self, item, follower):
        self.next = {a: b for a, b in self.next.items() if b != follower} | {item: follower}

    def delete(self, item):
        self.place(item, None)
        self.next = {a: b for a, b in self.next.items() if item not in (a, b)}
        self.likes = {a: [b for b in liked if b != item] for a, liked in self.likes.items() if a != item}

    def step(self, draw):
        a, b = draw.choice(list(self.likes)), draw.choice(list(self.likes))
        shop, kind = draw.choice(list(self.items)), draw.randrange(90)
        if kind == 0 and len(self.likes) > 3:
            self.delete(a)
            return f"weft.delete(o.{a})"
        if kind < 25:
            self.place(a, shop)
            return draw.choice([f"o.{shop}.items:add(o.{a})", f"o.{a}.shop = o.{shop}"])
        if kind < 30:
            self.place(a, None)
            return f"o.{a}.shop = nil"
        if kind < 50:
            self.chain(a, b)
            return draw.choice([f"o.{a}.next = o.{b}", f"o.{b}.previous = o.{a}"])
        if kind < 75:
            self.likes[a] += [b] if b not in self.likes[a] else []
            return draw.choice([f"o.{a}.likes:add(o.{b})", f"o.{b}.likedBy:add(o.{a})"])
        self.likes[a] = [each for each in self.likes[a] if each != b]
        return draw.choice([f"o.{a}.likes:remove(o.{b})", f"o.{b}.likedBy:remove(o.{a})"])

    def lines(self):
        previous = {b: a for a, b in self.next.items()}
        shop_of = {item: shop for shop, held in self.items.items() for item in held}
        yield from (f"{shop} {','.join(held)}" for shop, held in self.items.items())
        for item, liked in self.likes.items():
            fans = sorted(a for a, others in self.likes.items() if item in others)
            ends = [shop_of.get(item), self.next.get(item), previous.get(item)]
            yield " ".join([item, *(end or "-" for end in ends), ",".join(liked), ",".join(fans)])


REPORT = """
    local function name(object) return object and object.name or "-" end
    for _, shop in ipairs(model:all("Shop"):sortBy("name")) do print(shop.name, shop.items:collect(name):join(",")) end
    for _, i in ipairs(model:all("Item"):sortBy("name")) do
      local likes, fans = i.likes:collect(name):join(","), i.likedBy:collect(name):sortBy():join(",")
      print(i.name, name(i.shop), name(i.next), name(i.previous), likes, fans)
    end
"""


@pytest.mark.parametrize("seed", range(4))
def test_random_changes_keep_both_ends_in_step_and_survive_a_save(shop, seed):
    draw, shops, items = random.Random(seed), ["s1", "s2", "s3"], [f"i{n:02}" for n in range(20)]
    mirror = Mirror(shops, items)
    lines = ['local model, o = weft.model("shop"), {}']
    lines += [f'o.{n} = model:create("{"Shop" if n in shops else "Item"}", {{ name = "{n}" }})' for n in shops + items]
    lines += [mirror.step(draw) for _ in range(600)]
    changed = shop.script("\n".join(lines) + REPORT + "return model", "-o", "out.xmi")
    reloaded = shop.script("local model = weft.inputs[1]" + REPORT, "out.xmi")
    assert changed.stdout.replace("\t", " ").splitlines() == list(mirror.lines())
    assert (reloaded.stdout, reloaded.stderr) == (changed.stdout, "")


def test_is_unique_follows_the_texts(shop):
    source = """
        for _, name in ipairs({ "nib", "pen", false }) do
          ink.name = name or nil
          print(shop.items:isUnique("name"))
        end
    """
    assert printed(shop, source) == ["true", "false", "true"]


def test_instances_come_in_order_and_follow_a_move_to_another_model(shop):
    source = """
        shop.items:add(model:create("Item", { name = "nib" }))
        print(model:all("Named"):collect("name"):join(" "))
        local other = weft.model()
        other:create(shop:eClass(), { name = "branch" }).items:add(ink)
        print(model:all("Named"):collect("name"):join(" "), ink:eResource() == other)
    """
    assert printed(shop, source) == ["corner pen ink atlas nib", "corner pen atlas nib true"]


@pytest.mark.parametrize("body", ["weft.delete(item)", "other.items:add(item)", "shop.items:removeAt(1)"])
def test_a_loop_that_removes_items_skips_none(shop, body):
    source = f"""local other = model:create("Shop")
      for _, item in ipairs(shop.items) do print(item.name) {body} end print(#shop.items)"""
    assert shop.script(PRELUDE + source, "shop.xmi").stdout.split() == ["pen", "ink", "atlas", "0"]


def test_folds_take_a_selector(weft):
    people = "local people = weft.list({ { age = 30 }, { age = 12 } }); "
    folds = 'print(people:sum("age"), people:min("age"), people:max(function(p) return -p.age end))'
    assert weft.script(people + folds).stdout == "42\t12\t-12\n"
    assert "script.lua:1:1: error: sum takes numbers, not " in weft.script(people + "people:sum()", status=2).stderr
