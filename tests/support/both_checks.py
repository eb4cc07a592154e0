"""Checks one program against one view, natively and by the generated JUnit tests."""

import re

from support.java import JARS, findings, write_classes

SPRING = ":".join(f"{JARS}/spring3-{name}.jar" for name in ("context", "core", "beans", "transaction"))


def compile_classes(weft, java, classes, libraries=SPRING):
    write_classes(weft, classes)
    java.build(weft.folder / "src", weft.folder / "classes", "-g", "-nowarn", "-cp", libraries)


def errors(weft, view, *options):
    """The errors of the native check, as {criterion: [message]}."""
    weft.write("view.hutn", view)
    found = {}
    for finding in findings(weft, "view.hutn", "--classes", "classes", *options):
        found.setdefault(finding["rule"].split("/")[1], []).append(finding["message"])
    return found


def failed_tests(weft, java):
    """The generated tests of view.hutn that fail, as {name: message}."""
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4)
    (source,) = (weft.folder / "junit").iterdir()
    verdicts = java.junit(source, [weft.folder / "classes"], weft.folder)
    failed = {name: message for name, (verdict, message) in verdicts.items() if verdict == "failed"}
    assert all(re.match(r"\[|not checked: ", message) for message in failed.values()), failed
    return failed


def named(messages, pattern):
    """What the pattern's group matches in the messages, sorted and without repeats."""
    return sorted({name for message in messages for name in re.findall(pattern, message)})
