"""Pipes compare types as the compiler does, and filters share nothing else."""

import random
import re

import pytest
from support.both_checks import compile_classes, errors, failed_tests, named
from support.java import findings, write_classes

pytestmark = pytest.mark.unsanitized

IMPORTS = "import java.util.*; import java.util.function.*;"


def pipeline(pairs, out="out", take="in"):
    """A pipe pN from each filter of class f.A to each of class f.B. A third and a fourth item are the ports' settings."""
    lines = []
    for number, (source, sink, *settings) in enumerate(pairs):
        first, second = settings or (f'method: "{out}"', f'method: "{take}"')
        lines += [
            f'Filter "a{number}" {{ class: "f.{source}" ports: OutputPort "o{number}" {{ {first} }} }}',
            f'Filter "b{number}" {{ class: "f.{sink}" ports: InputPort "i{number}" {{ {second} }} }}',
            f'Pipe "p{number}" {{ from: OutputPort "o{number}" to: InputPort "i{number}" }}',
        ]
    return "PipeAndFilter {\n" + "\n".join(lines) + "\n}"


def compile_filters(weft, java, classes):
    compile_classes(weft, java, {f"f.{name}": f"{IMPORTS} {text}" for name, text in classes.items()})


def broken_pipes(weft, java, view):
    native = errors(weft, view)
    assert set(native) <= {"data-type"}
    numbers = named(native.get("data-type", []), r"Pipe 'p(\d+)' carries")
    assert named(failed_tests(weft, java).values(), r"Pipe 'p(\d+)' joins") == numbers
    return sorted(map(int, numbers))


def test_type_arguments_are_compared(weft, java):
    source, sink = "class A { List<String> out() { return null; } }", "class B { void in(List<Integer> s) {} }"
    compile_filters(weft, java, {"A": source, "B": sink})
    message = (
        "Pipe 'p0' carries java.util.List<java.lang.String> into a method that takes java.util.List<java.lang.Integer>"
    )
    assert errors(weft, pipeline([("A", "B")])) == {"data-type": [message]}
    assert list(failed_tests(weft, java)) == ["testP0CarriesAssignableData"]


def test_variables_are_bound_through_supertypes(weft, java):
    compile_filters(
        weft,
        java,
        {
            "Bridged": "class Bridged implements Function<String, List<Integer>> {"
            " public List<Integer> apply(String s) { return null; } }",
            "Inherited": "abstract class Inherited implements Function<String, List<Integer>> {}",
            "Base": "abstract class Base<X> implements Consumer<List<X>> { public void accept(List<X> x) {} }",
            "Ints": "class Ints extends Base<Integer> {}",
            "Texts": "class Texts extends Base<String> {}",
            "Raw": "class Raw extends Base {}",
            "Text": "class Text implements Consumer<String> { public void accept(String s) {} }",
            "Overloads": "class Overloads extends Base<Integer> { public void accept(String s) {} }",
            "Hidden": "class Hidden { public void accept(String s) {} private void accept(Object o) {} }",
            "Spread": "class Spread { public void accept(List<?>... lists) {} }",
        },
    )
    sinks = ["Ints", "Texts", "Raw", "Text", "Overloads", "Hidden", "Spread"]
    pairs = [(source, sink) for source in ("Bridged", "Inherited") for sink in sinks]
    assert broken_pipes(weft, java, pipeline(pairs, "apply", "accept")) == [1, 3, 5, 8, 10, 12]


def test_a_generic_filter_has_one_type_argument(weft, java):
    compile_filters(
        weft,
        java,
        {
            "A": "class A { String out() { return null; } }",
            "Buffer": "class Buffer<T> { void in(T item) {} List<T> out() { return null; } }",
            "B": "class B { void texts(List<String> all) {} void numbers(List<Integer> all) {} }",
        },
    )
    view = """PipeAndFilter {
      Filter "a" { class: "f.A" ports: OutputPort "o" { method: "out" } }
      Filter "buffer" { class: "f.Buffer" ports: InputPort "in" {}, OutputPort "out" {} }
      Filter "b" { class: "f.B" ports: InputPort "i" { method: "%s" } }
      Pipe "p0" { from: OutputPort "o" to: InputPort "in" }
      Pipe "p1" { from: OutputPort "out" to: InputPort "i" } }"""
    assert broken_pipes(weft, java, view % "texts") == []
    assert broken_pipes(weft, java, view % "numbers") == [1]


def test_raw_types_are_said_once(weft, java):
    compile_filters(
        weft, java, {"A": "class A { List out() { return null; } }", "B": "class B { void in(List<String> s) {} }"}
    )
    weft.write("view.hutn", pipeline([("A", "B")] * 2))
    (finding,) = findings(weft, "view.hutn", "--classes", "classes", severity="unchecked", status=0)
    assert finding["message"] == "a raw type has no type arguments to compare, and enters Pipe 'p0', Pipe 'p1'"


def test_missing_classes_are_not_a_pass(weft, java):
    context = "org.springframework.context"
    source = f"class A {{ {context}.ApplicationContext out() {{ return null; }} }}"
    compile_filters(weft, java, {"A": source, "B": f"class B {{ void in({context}.MessageSource s) {{}} }}"})
    (message,) = errors(weft, pipeline([("A", "B")]))["data-type"]
    assert message.startswith(f"Pipe 'p0' needs the supertypes of {context}.ApplicationContext; give --classpath")
    assert [each[:12] for each in failed_tests(weft, java).values()] == ["not checked:"]
    assert errors(weft, pipeline([("A", "B")]), "--classpath", "/usr/share/java/spring3-context.jar") == {}
    external = f'PipeAndFilter {{ Filter "x" {{ class: "{context}.MessageSource" external: true ports: InputPort "i" {{}} }} }}'
    assert errors(weft, external)["port"][0].startswith("the ports of Filter 'x' cannot be checked without its classes")
    assert failed_tests(weft, java)["testXHasI"].startswith("not checked:")


STATED = {
    "List<Order>": None,
    "java.util.List< f.Order >": None,
    "Collection<? extends Order>": None,
    "List": None,
    "orders of a day": None,
    "List<Odrer>": "'Odrer' is no class of the code; did you mean 'Order'?",
    "java.util.Lsit<Order>": "'java.util.Lsit' is no class of the code; did you mean 'java.util.List'?",
    "List<Order, Order>": "java.util.List takes 1 type argument",
    "List<String>": "returns java.util.List<f.Order>, which is no java.util.List<java.lang.String>",
    "Order[]": "which is no f.Order[]",
    "int": "which is no int",
}


def test_a_stated_type_is_compared_with_the_method(weft, java):
    compile_filters(weft, java, {"A": "class A { List<Order> out() { return null; } }", "Order": "class Order {}"})
    ports = ", ".join(f'OutputPort "o{n}" {{ method: "out" type: "{text}" }}' for n, text in enumerate(STATED))
    found = errors(weft, f'PipeAndFilter {{ Filter "a" {{ class: "f.A" ports: {ports} }} }}')
    wanted = {str(number): end for number, end in enumerate(STATED.values()) if end}
    by_port = {re.search(r"'o(\d+)'", message)[1]: message for message in found.pop("port-type")}
    assert found == {} and by_port.keys() == wanted.keys()
    assert all(by_port[number].endswith(end) for number, end in wanted.items()), by_port
    assert named(failed_tests(weft, java).values(), r"'o(\d+)'") == sorted(wanted)


def test_a_stated_type_narrows_an_input(weft, java):
    compile_filters(weft, java, {"A": "class A { int out() { return 0; } }", "B": "class B { void in(Object o) {} }"})
    pairs = [("A", "B", 'method: "out"', f'method: "in" type: "{text}"') for text in ("Number", "String")]
    assert broken_pipes(weft, java, pipeline(pairs)) == [1]


def test_a_broken_pipe_is_not_said_again_of_its_ports(weft, java):
    compile_filters(
        weft, java, {"A": "class A { String out() { return null; } }", "B": "class B { void in(int n) {} }"}
    )
    assert broken_pipes(
        weft, java, pipeline([("A", "B", 'method: "out" type: "String"', 'method: "in" type: "String"')])
    ) == [0]
    assert list(failed_tests(weft, java)) == ["testP0CarriesAssignableData"]


@pytest.mark.parametrize("text", ["List<String", "List<>", "List<int>", "int<A>", "A[", "a..B", "Map<A,>", "A<" * 500])
def test_a_malformed_type_is_ill_formed(weft, text):
    weft.write(
        "view.hutn", f'PipeAndFilter {{ Filter "a" {{ class: "f.A" ports: OutputPort "o" {{ type: "{text}" }} }} }}'
    )
    assert [each["rule"] for each in findings(weft, "view.hutn", "--junit", "junit")] == ["pipe-and-filter/type-syntax"]


def test_every_way_to_share_static_state_is_found(weft, java):
    compile_filters(
        weft,
        java,
        {
            "Base": "class Base { static int inherited; }",
            "Shared": """class Shared {
              static int plain;
              private static int hidden;
              static final Queue<String> QUEUE = new ArrayDeque<>();
              static final List<String> STOP = List.of("a");
              static final Map<String, Integer> SIZES = new HashMap<>();
              static int size(String s) { return sizes().computeIfAbsent(s, String::length); }
              static Map<String, Integer> sizes() { return SIZES; }
              static void put(int value) { hidden = value; forget(); }
              static void forget() { SIZES.clear(); }
              static int get() { return hidden; } }""",
            "A": """class A extends Base { void run(List<String> out) {
              inherited = Shared.plain; Shared.put(Shared.size("a"));
              Shared.QUEUE.add("x");
              out.addAll(Shared.STOP); out.add(Shared.STOP.get(0));
              System.out.append("x"); } }""",
            "B": """class B extends Base { Object run() {
              System.out.println(inherited + Shared.plain + Shared.get() + "" + Shared.STOP);
              return Shared.QUEUE.peek(); } }""",
            "C": "class C { int run() { return Shared.plain + Shared.size(null); } }",
        },
    )
    filters = " ".join(f'Filter "{name}" {{ class: "f.{name}" }}' for name in "ABC")
    found = errors(weft, f"PipeAndFilter {{ {filters} }}")
    shared = [
        re.sub(r"Filter '(.)' and Filter '(.)' share the static field ", r"\1\2 ", each)
        for each in found["shared-state"]
    ]
    fields = ["f.Base.inherited", "f.Shared.QUEUE", "f.Shared.hidden", "f.Shared.plain"]
    assert sorted(shared) == [f"AB {field}" for field in fields] + ["AC f.Shared.plain", "BC f.Shared.plain"]
    assert named(failed_tests(weft, java).values(), r"(f\.\w+\.\w+) is used") == fields


def test_an_object_in_a_static_field_is_shared_if_a_filter_changes_it(weft, java):
    uses = {
        "SET": ("G.SET.n++", "G.SET.n"),
        "FILLED": ("G.FILLED.all.add(1)", "G.FILLED.all"),
        "CALLED": ("G.CALLED.count()", "G.CALLED.n"),
        "GOT": ("G.got().note()", "G.got().all"),
        "READ": ("int n = G.READ.n", "G.READ.n"),
        "COPIED": ("G.COPIED.next()", "G.COPIED"),
        "CACHING": ("G.CACHING.size(null)", "G.CACHING.size(null)"),
    }
    holder = """class G { static final G %s;
      int n; final List<Integer> all = new ArrayList<>(); final Map<String, Integer> sizes = new HashMap<>();
      G(int n) { this.n = n; } static G got() { return GOT; } G next() { return new G(n + 1); }
      void count() { n++; } void note() { all.add(n); }
      int size(String s) { return sizes.computeIfAbsent(s, String::length); } }"""
    classes = {
        "G": holder % ", ".join(f"{name} = new G(0)" for name in uses),
        "A": "class A { void run() {\n%s } }" % "".join(f"{first};\n" for first, _ in uses.values()),
        "B": "class B { void run(Object o) {\n%s } }" % "".join(f"o = {second};\n" for _, second in uses.values()),
    }
    compile_filters(weft, java, classes)
    found = errors(weft, 'PipeAndFilter { Filter "a" { class: "f.A" } Filter "b" { class: "f.B" } }')
    changed = ["CALLED", "FILLED", "GOT", "SET"]
    assert named(found.pop("shared-state"), r"f\.G\.(\w+)") == changed and found == {}
    assert named(failed_tests(weft, java).values(), r"f\.G\.(\w+) is used") == changed


LIBRARY = {
    "Swap": "interface Swap<A, B> extends Map<B, A> {}",
    "Names": "interface Names extends List<String> {}",
    "Rows": "interface Rows<R> extends Supplier<List<R>> {}",
    "Sum": "interface Sum<N extends Number> extends Supplier<N> {}",
    "Legacy": "interface Legacy extends List {}",
}
PRIMITIVES = "byte short char int long float double boolean".split()
LEAVES = (
    "Object String CharSequence Integer Long Number java.io.Serializable Names Legacy List Sum<?> Sum<Integer>".split()
)
GENERICS = ["List<%s>", "ArrayList<%s>", "Collection<%s>", "Supplier<%s>", "Rows<%s>", "Comparable<%s>"]
PAIRED = ["Map<%s, %s>", "Swap<%s, %s>"]
BOUNDS = ["", "", " extends Number", " extends Comparable<T>", " extends CharSequence"]


class TypePairs:
    """Makes a type and one near it, so that both verdicts are common."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def near(self, choices, same=0.6):
        first = self.random.choice(choices)
        return first, first if self.random.random() < same else self.random.choice(choices)

    def arguments(self, depth):
        marks = self.random.choices(["", "? extends ", "? super ", "?"], [8, 2, 1, 1])
        marks += self.random.choices(["", "? extends ", "? super ", "?"], [4, 4, 2, 1])
        made = [mark if mark == "?" else mark + each for mark, each in zip(marks, self.references(depth))]
        return ["Object" if each == "? super Object" else each for each in made]

    def references(self, depth):
        shape = self.random.random()
        if depth == 0 or shape < 0.2:
            return [each if self.random.random() < 0.85 else "T" for each in self.near(LEAVES)]
        if shape < 0.3:
            return [each + self.random.choices(["[]", ""], [9, 1])[0] for each in self.references(depth - 1)]
        if shape < 0.45:
            return [
                form % each for form, each in zip(self.near(PAIRED), zip(self.arguments(depth - 1), self.arguments(0)))
            ]
        return [form % each for form, each in zip(self.near(GENERICS, 0.4), self.arguments(depth - 1))]

    def pair(self):
        if self.random.random() < 0.12:
            return self.near(
                PRIMITIVES + ["Integer", "Long", "Number", "Object", "int[]", "long[]", "Object[]", "T"], 0
            )
        return self.references(self.random.choice([1, 1, 2]))

    def variable(self):
        return f"<T{self.random.choice(BOUNDS)}>"


@pytest.mark.parametrize("seed", range(2))
def test_pipes_agree_with_the_compiler(weft, java, seed):
    pairs, count = TypePairs(seed), 300
    members = []
    for number in range(count):
        sent, taken = pairs.pair()
        # There the compiler commits to a type for T too early, and can reject what some other type would satisfy.
        if "?" in sent or re.search(r"\bT\b", taken):
            sent = re.sub(r"\bT\b", "Integer", sent)
        members.append(
            f"interface A{number} {{ {pairs.variable()} {sent} out(); }} "
            f"interface B{number} {{ {pairs.variable()} void in({taken} x); }}"
        )
    compile_filters(weft, java, {**LIBRARY, "Filters": "\n".join(members)})
    calls = "\n".join(f"void p{n}(A{n} a, B{n} b) {{ b.in(a.out()); }}" for n in range(count))
    write_classes(weft, {"f.Wiring": f"class Wiring {{\n{calls}\n}}"}, "oracle")
    options = [
        "-Xmaxerrs",
        count,
        "-nowarn",
        "-proc:none",
        "-cp",
        weft.folder / "classes",
        "-d",
        weft.folder / "oracle",
    ]
    complaints = java.ask("javac", *options, weft.folder / "oracle/f/Wiring.java")
    rejected = {int(line) - 3 for line in named(complaints, r"Wiring\.java:(\d+): error")}
    assert count / 4 < len(rejected) < count * 3 / 4
    broken = broken_pipes(weft, java, pipeline([(f"A{n}", f"B{n}") for n in range(count)]))
    assert [(n in rejected, members[n]) for n in rejected.symmetric_difference(broken)] == []
