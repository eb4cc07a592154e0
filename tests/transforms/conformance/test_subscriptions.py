"""The ways in which Java code handles and creates events."""

import pytest
from support.both_checks import SPRING, compile_classes, errors, failed_tests, named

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


def test_an_annotation_that_was_not_given_is_not_a_pass(weft, java):
    build(weft, java, {"A": "{ @OnEvent void on(E e) {} } @EventListener @interface OnEvent {}"})
    (weft.folder / "classes/p/OnEvent.class").unlink()
    found = errors(weft, view("A", 'handlerAnnotation: "..EventListener" exclude: "p.Api"'))
    assert found["undeclared-handler"][0].startswith("whether p.A.on handles Event 'e' depends on @p.OnEvent")
    assert [each[:12] for each in failed_tests(weft, java).values()] == ["not checked:"]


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
