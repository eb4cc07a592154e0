"""Faults, as edits to a viewpoint's example."""

import re
import shutil
from dataclasses import dataclass

from support.java import files_under, write_archive


@dataclass
class Fault:
    criterion: str
    edit: object  # of the folder, before it is compiled
    given: object = None  # an edit that brings the criterion into play, and leaves the example conforming
    repack: object = None  # an edit after it is compiled and packed


def edit(name, old, new):
    """Replaces the first `old` in a file, or in the source of a class."""

    def apply(folder):
        path = folder / name if (folder / name).exists() else source(folder, name)
        assert old in path.read_text(), (name, old)
        path.write_text(path.read_text().replace(old, new, 1))

    return apply


def source(folder, name):
    return folder / "src" / (name.replace(".", "/") + ".java")


def write(name, text):
    def apply(folder):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)

    return apply


def remove(name):
    return lambda folder: shutil.rmtree(folder / name) if (folder / name).is_dir() else (folder / name).unlink()


def both(*edits):
    return lambda folder: [each(folder) for each in edits]


def add_class(name, declaration="public class {} {{}}"):
    package, _, simple = name.rpartition(".")
    return write(f"src/{name.replace('.', '/')}.java", f"package {package};\n{declaration.format(simple)}\n")


def add_member(name, member):
    def apply(folder):
        path = source(folder, name)
        path.write_text(re.sub(r"}\s*$", lambda _: f"  {member}\n}}\n", path.read_text()))

    return apply


def view(old, new):
    return edit("view.hutn", old, new)


def setting(text):
    return view("{", "{ " + text)


def companion(text):
    return write("other.hutn", text)


def reference(criterion, user, used, given=None):
    """The same reference in a declaration and in a method body."""
    yield Fault(criterion, add_member(user, f"transient {used} held;"), given)
    yield Fault(criterion, add_member(user, f"Object make() {{ return {used}.class; }}"), given)


def of_code(some_class, pattern, given=None):
    """The faults for the criteria that every view of code has."""
    yield Fault("exists", view(f'"{pattern}"', f'"{pattern}", "gone.Gone"'))
    yield Fault("unclaimed", add_class("stray.Stray"), given)
    yield from reference("forbidden", some_class, "java.sql.Driver", setting('forbid: "java.sql"'))


def overlap(first, second):
    """Two patterns that match a new class equally well."""
    given = both(view(f'"{first}"', f'"{first}", "{first}x*.a"'), add_class(f"{first}x.a.A"))
    return Fault("overlap", view(f'"{second}"', f'"{second}", "{first}x*.a"'), given)


def missing_from(criterion, block, kind, names):
    """A second view of conceptual elements, in which the first has another name."""

    def conceptual(*names):
        return companion(block + " {" + "".join(f' waive: "{name}" {kind} "{name}" {{}}' for name in names) + " }")

    return Fault(criterion, conceptual("renamed", *names[1:]), conceptual(*names))


def missing_module(*names):
    return missing_from("in-decomposition", "Decomposition", "Module", names)


def missing_component(*names):
    return missing_from("in-runtime-view", "ClientServer", "Server", names)


def package_cycle(package):
    given = both(
        setting("acyclicPackages: true"), add_class(f"{package}.a.A", f"public class A {{{{ {package}.b.B b; }}}}")
    )
    return Fault(
        "package-cycle", add_member(f"{package}.b.B", f"{package}.a.A a;"), both(given, add_class(f"{package}.b.B"))
    )


def pack(folder, archive, *globs):
    entries = {name: content for glob in globs for name, content in files_under(folder / "classes", glob).items()}
    write_archive(folder / archive, entries)


def repack(archive, *globs):
    return lambda folder: pack(folder, archive, *globs)


def compose(old, new):
    return edit("compose.yaml", old, new)


def unchanged(folder):
    pass


LAYERS = """Layered { off: "sideways-use"
  Layer "a" { package: "shop.web", "shop.orders"  allowedToUse: Layer "b" }
  Layer "b" { package: "shop.store" }
}"""
