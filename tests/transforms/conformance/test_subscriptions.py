"""The ways in which Java code handles and creates events."""

import pytest
from support.both_checks import SPRING, compile_classes, errors, failed_tests, named

pytestmark = pytest.mark.unsanitized

IMPORTS = """import org.springframework.context.*; import org.springframework.context.event.*;
  import org.springframework.transaction.event.*; import java.util.function.*;"""
COMMON = {
    "Fact": "interface Fact {}",
    "E": """class E extends ApplicationEvent implements Fact {
      static final E ONLY = new E();
      enum Kind { NEW }
      E() { super(""); }
      static E of() { return new E(); }
      static class Builder { E build() { return new E(); } } }""",
    "Special": "class Special extends E {}",
    "Bus": "interface Bus { void post(Object event); void post(Fact event);"
    " <T> void subscribe(Class<T> type, Consumer<T> handler); }",
    "OnE": "@EventListener(E.class) @interface OnE {}",
    "Observes": "@interface Observes {}",
    "Base": "abstract class Base<T> { @EventListener public void on(T event) {} }",
    "Api": "interface Api { @EventListener void on(E event); }",
    "Factory": "class Factory { static E make() { return E.of(); } Fact fact() { return new E(); } }",
    "Holder": "class Holder { E held; E get() { return held; } }",
}
HANDLERS = {
    "Parameter": "{ @EventListener void on(E e) {} }",
    "Value": "{ @EventListener(E.class) void on() {} }",
    "Classes": "{ @EventListener(classes = {String.class, E.class}) void on(Object e) {} }",
    "Transactional": "{ @TransactionalEventListener(E.class) void on() {} }",
    "Composed": "{ @OnE void on() {} }",
    "Supertype": "{ @EventListener void on(Fact e) {} }",
    "Anything": "{ @EventListener void on(Object e) {} }",
    "Subtype": "{ @EventListener void on(Special e) {} }",
    "First": "{ @EventListener void on(E e, String header) {} }",
    "Inherited": "extends Base<E> {}",
    "Overriding": "implements Api { public void on(E e) {} }",
    "Generic": "implements ApplicationListener<E> { public void onApplicationEvent(E e) {} }",
    "Wrapped": "implements ApplicationListener<PayloadApplicationEvent<Fact>> {"
    " public void onApplicationEvent(PayloadApplicationEvent<Fact> e) {} }",
    "Anonymous": "{ Object l = new ApplicationListener<E>() { public void onApplicationEvent(E e) {} }; }",
    "Lambda": "{ ApplicationListener<E> l(int n) { return e -> System.out.println(n); } }",
    "Subscribed": "{ void start(Bus bus) { bus.subscribe(E.class, e -> {}); } }",
    "Referred": "{ void start(Bus bus) { bus.subscribe(E.class, this::on); } private void on(E e) {} }",
}
BYSTANDERS = {
    "Narrowed": "{ @EventListener(String.class) void on(Object e) {} }",
    "Equal": "{ public boolean equals(Object other) { return false; } }",
    "Relay": "implements Bus { public void post(Object e) {} public void post(Fact e) {}"
    " public <T> void subscribe(Class<T> type, Consumer<T> handler) {} }",
    "Other": "extends Base<String> {}",
    "Capturing": "{ private Runnable later(E e) { return () -> e.toString(); } }",
}


def view(names, settings="", features=""):
    components = "\n".join(f'Component "{name}" {{ class: "p.{name}" {features} }}' for name in names)
    return f"""PublishSubscribe {{ {settings} off: "call"
      Distributor "bus" {{ class: "p.Bus" operations: "post" }} Event "e" {{ class: "p.E" }} {components} }}"""


def build(weft, java, components):
    classes = {**COMMON, **{name: f"class {name} {text}" for name, text in components.items()}}
    compile_classes(weft, java, {f"p.{name}": f"{IMPORTS} {text}" for name, text in classes.items()})


def offenders(weft, java, text, criterion, *options):
    """The components that break the criterion, in both checks. No other criterion is broken."""
    found = errors(weft, text, *options)
    assert set(found) <= {criterion}
    names = named(found.get(criterion, []), r"^Component '(\w+)'")
    failures = failed_tests(weft, java).values()
    assert named(failures, rf"^\[publish-subscribe/{criterion}\] Component '(\w+)'") == names
    assert len(failures) == len(names), failures
    return names


@pytest.mark.parametrize("options", [(), ("--classpath", SPRING)], ids=["alone", "libraries"])
@pytest.mark.parametrize("settings", ["", 'handlerAnnotation: "..EventListener"'], ids=["usual", "stated"])
def test_handlers_are_found(weft, java, settings, options):
    everyone = {**HANDLERS, **BYSTANDERS}
    build(weft, java, everyone)
    assert offenders(weft, java, view(everyone, settings), "undeclared-handler", *options) == sorted(HANDLERS)
    subscribing = view(everyone, settings, 'subscribes: Event "e"')
    assert offenders(weft, java, subscribing, "handler", *options) == sorted(BYSTANDERS)


@pytest.mark.parametrize("settings", ["", 'handlerAnnotation: "..Observes"'], ids=["usual", "stated"])
def test_a_parameter_may_have_the_annotation(weft, java, settings):
    components = {"A": "{ void on(@Observes E e, String s) {} }", "B": "{ void on(@Observes String s, E e) {} }"}
    build(weft, java, components)
    text = view(components, settings + ' exclude: "p.Api"')
    assert offenders(weft, java, text, "undeclared-handler") == ["A"]


def test_a_handler_annotation_must_match(weft, java):
    build(weft, java, {"A": HANDLERS["Value"]})
    message = "handlerAnnotation '..EventListner' matches no annotation; did you mean '..EventListener'?"
    assert errors(weft, view("A", 'handlerAnnotation: "..EventListner"')) == {"handler": [message]}
    assert list(failed_tests(weft, java)) == ["testHandlerAnnotationExists"]


def test_a_plain_method_is_no_handler_beside_annotated_ones(weft, java):
    build(weft, java, {"Plain": "{ public void on(E e) {} }", "Marked": HANDLERS["Parameter"]})
    settings, subscribes = 'exclude: "p.Api", "p.Marked"', 'subscribes: Event "e"'
    assert offenders(weft, java, view(["Plain"], settings, subscribes), "handler") == []
    assert offenders(weft, java, view(["Plain", "Marked"], 'exclude: "p.Api"', subscribes), "handler") == ["Plain"]


def spring_view(components, settings=""):
    """The components are given with their features."""
    lines = "\n".join(f'Component "{name}" {{ class: "p.{name}" {text} }}' for name, text in components.items())
    return f"""PublishSubscribe {{ {settings} off: "operation" Event "e" {{ class: "p.E" }} {lines}
      Distributor "bus" {{ class: "org.springframework.context.ApplicationEventPublisher" external: true
        operations: "publishEvent" }} }}"""


def build_on_spring(weft, java, classes):
    sources = {name: f"class {name} {text}" for name, text in {"E": "{}", **classes}.items()}
    compile_classes(weft, java, {f"p.{name}": f"{IMPORTS} {text}" for name, text in sources.items()})


SPRING_PUBLISHER = "{ ApplicationEventPublisher bus; %s }"


def test_spring_calls_no_plain_method(weft, java):
    build_on_spring(
        weft,
        java,
        {"Lost": SPRING_PUBLISHER % "public void on(E e) {}", "Mapper": "{ String text(E e) { return null; } }"},
    )
    text = spring_view({"Lost": 'subscribes: Event "e"', "Mapper": ""})
    assert offenders(weft, java, text, "handler") == ["Lost"]


def test_a_publisher_may_use_a_helper_or_return_its_event(weft, java):
    components = {
        "Direct": SPRING_PUBLISHER % "void run() { bus.publishEvent(new E()); }",
        "Helped": "{ void run(Events events) { events.raise(new E()); } }",
        "Returning": "{ @EventListener E on(String s) { return new E(); } }",
        "Keeping": "{ E make() { return new E(); } }",
        "Delegating": "{ E run(Direct other) { other.run(); return new E(); } }",
    }
    build_on_spring(
        weft, java, {**components, "Events": SPRING_PUBLISHER % "void raise(Object e) { bus.publishEvent(e); }"}
    )
    text = spring_view(dict.fromkeys(components, 'publishes: Event "e"'))
    assert offenders(weft, java, text, "call") == ["Delegating", "Keeping"]


@pytest.mark.parametrize("settings, expected", [("", ["Again"]), ("complete: true", ["Again", "Secret"])])
def test_publishing_needs_no_creation_of_a_known_event(weft, java, settings, expected):
    components = {
        "Again": SPRING_PUBLISHER % "void run(E e) { bus.publishEvent(e); }",
        "Secret": SPRING_PUBLISHER % "static class S {} void run(E e) { bus.publishEvent(new S()); }",
        "Unrelated": SPRING_PUBLISHER % "void run(Object o) { bus.publishEvent(o); }",
    }
    build_on_spring(weft, java, components)
    text = spring_view(dict.fromkeys(components, ""), settings)
    assert offenders(weft, java, text, "undeclared-publisher") == expected


def test_a_class_may_subscribe_for_a_subscriber(weft, java):
    wiring = "{ void wire(Bus bus, Mail mail) { bus.subscribe(E.class, mail::on); } }"
    build(weft, java, {"Mail": "{ void on(E e) {} }", "Main": wiring, "Spy": HANDLERS["Subscribed"]})
    found = errors(weft, view(["Mail"], 'exclude: "p.Api"', 'subscribes: Event "e"'))
    assert found == {"undeclared-handler": ["p.Spy.start handles Event 'e', but belongs to no component"]}
    assert named(failed_tests(weft, java).values(), r"(p\.[\w.]+) handles") == ["p.Spy.start"]


PUBLISHERS = {
    "Constructor": "new E()",
    "Subtype": "new Special()",
    "Static": "E.of()",
    "Elsewhere": "Factory.make()",
    "General": "new Factory().fact()",
    "Built": "new E.Builder().build()",
    "Reference": "(Supplier<E>) E::new",
    "FactoryReference": "(Supplier<E>) Factory::make",
    "Constant": "E.ONLY",
}


def test_creations_are_found(weft, java):
    components = {name: f"{{ void run(Bus bus) {{ bus.post({made}); }} }}" for name, made in PUBLISHERS.items()}
    components["Getter"] = "{ Object run(Holder h) { return h.get(); } }"
    components["Kind"] = "{ Object run() { return E.Kind.NEW; } }"
    build(weft, java, {**components, "Comparing": "{ private boolean is(Object e) { return e == E.ONLY; } }"})
    settings = 'exclude: "p.Api"'
    assert offenders(weft, java, view([*components, "Comparing"], settings), "undeclared-publisher") == sorted(
        PUBLISHERS
    )
    assert offenders(weft, java, view(components, settings, 'publishes: Event "e"'), "creation") == ["Getter", "Kind"]


def test_code_outside_the_components_neither_handles_nor_publishes(weft, java):
    strays = {"Spy": HANDLERS["Value"], "Forger": "{ void run(Bus bus) { bus.post(new E()); } }"}
    build(weft, java, {**strays, "A": HANDLERS["Overriding"]})
    assert errors(weft, view("A", features='subscribes: Event "e"')) == {
        "undeclared-handler": ["p.Spy.on handles Event 'e', but belongs to no component"],
        "undeclared-publisher": ["only components may publish Event 'e': p.Forger.run creates p.E"],
    }
    assert sorted(failed_tests(weft, java)) == ["testEveryHandlerIsInAComponent", "testEveryPublisherIsInAComponent"]
