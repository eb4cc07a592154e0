"""The native conformance check beside jdeps, and how its cost grows with the number of classes and of globs."""

import shutil
import zipfile
from pathlib import Path

from harness import SHARED, WEFT, measure, ratio, start

JARS = sorted(Path("/usr/share/java").glob("spring3-*-3.x.jar"))
JDEPS = ["jdeps", "-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC", "-verbose:class", "-filter:none"]


def renamed_copy(jar, number, folder):
    """The jar with its classes in other packages. The new prefix is as long as the old, so class files stay valid."""
    old, new = b"org/springframework", b"org/springframewo%02d" % number
    path = folder / f"{number}-{jar.name}"
    with zipfile.ZipFile(jar) as source, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as copy:
        for name in source.namelist():
            copy.writestr(name.replace(old.decode(), new.decode()), source.read(name).replace(old, new))
    return path


def view_of_copies(count, folder):
    """The three layers, each over its packages in every copy."""
    text = (SHARED / "cases/archt/spring-layers.hutn").read_text()
    for layer in ("web", "context", "core"):
        packages = ", ".join(f'"org.springframewo{number:02}.{layer}"' for number in range(count))
        text = text.replace(f'"org.springframework.{layer}"', packages)
    (folder / f"{count}.hutn").write_text(text)
    return folder / f"{count}.hutn"


def conform(label, view, jars):
    return measure(label, [WEFT, "conform", view, "--classes", ":".join(map(str, jars))], runs=5)


GLOB_COUNTS = (100, 1000, 10000)


def view_of_globs(kind, count, names):
    """A view with so many different globs, each of which matches a class or a file."""
    globs = []
    for number in range(count):
        *folders, stem = names[number * 7919 % len(names)].split("/")
        word = folders[-1] if kind == "package" else stem
        cut, choice = 1 + number % (len(word) - 1 or 1), f"absent{number}"
        glob = f"{word[:cut]}*{word[cut:]}"
        forms = {"package": f"..[{glob}|{choice}]..", "path": f"**/{glob}.c"}
        globs.append(forms.get(kind, f"..[{glob}|{choice}]"))
    if kind == "forbid":
        quoted = ", ".join(f'"{glob}"' for glob in globs)
        return f'Decomposition {{ Module "m" {{ package: "org.springframework.transaction.jta"  forbid: {quoted} }} }}'
    modules = "\n".join(f'Module "m{number}" {{ {kind}: "{glob}" }}' for number, glob in enumerate(globs))
    return f'Decomposition {{ off: "overlap", "exists"\n{modules} }}'


def many_globs(folder):
    """How the cost grows with the number of globs, on Spring's classes and on a C file for each."""
    entries = [name for jar in JARS for name in zipfile.ZipFile(jar).namelist()]
    names = sorted(name[:-6] for name in entries if name.endswith(".class") and "$" not in name and "-" not in name)
    for name in names:
        (folder / "src" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "src" / f"{name}.c").touch()
    for kind in ("package", "class", "forbid", "path"):
        code = ["--sources", folder / "src"] if kind == "path" else ["--classes", ":".join(map(str, JARS))]
        costs = []
        for count in GLOB_COUNTS:
            (folder / "globs.hutn").write_text(view_of_globs(kind, count, names))
            command = [WEFT, "conform", folder / "globs.hutn", *code]
            costs.append(measure(f"weft conform, {count:,} {kind} globs", command, status=int(kind == "forbid")))
        ratio("processor time for ten times the globs", costs[2].cpu_seconds / costs[1].cpu_seconds, at_most=12)


def main():
    with start("Architecture conformance") as name:
        if len(JARS) != 17 or not shutil.which("jdeps"):
            print("  skipped: it needs jdeps and Debian's 17 Spring jars")
            return
        ours = conform("weft conform, 17 Spring jars", SHARED / "cases/archt/spring-layers.hutn", JARS)
        measure("weft deps", [WEFT, "deps", *JARS], runs=5)
        theirs = measure("jdeps, tuned", [*JDEPS, *JARS])
        ratio("times faster than jdeps", theirs.seconds / ours.seconds, at_least=10)
        ratio("the same in processor time", theirs.cpu_seconds / ours.cpu_seconds)
        ratio("share of its memory", ours.mebibytes / theirs.mebibytes, at_most=1)
        folder = Path(name)
        copies = [renamed_copy(jar, number, folder) for number in range(10) for jar in JARS]
        one = conform("weft conform, one renamed copy", view_of_copies(1, folder), copies[:17])
        ten = conform("weft conform, ten renamed copies", view_of_copies(10, folder), copies)
        ratio("time for ten times the classes", ten.seconds / one.seconds, at_most=12)
        ratio("the same in processor time", ten.cpu_seconds / one.cpu_seconds)
        ratio("memory for ten times the classes", ten.mebibytes / one.mebibytes, at_most=12)
        many_globs(folder)


if __name__ == "__main__":
    main()
