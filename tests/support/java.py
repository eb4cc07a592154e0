"""A JVM that stays up to compile and run Java, and helpers for projects made of Java sources."""

import hashlib
import json
import shutil
import subprocess
import zipfile
from pathlib import Path

JARS = Path("/usr/share/java")
JUNIT4 = f"{JARS}/junit4.jar:{JARS}/hamcrest.jar"
QUICK = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]


class Java:
    def __init__(self, folder):
        self.folder = folder
        command = ["java", *QUICK, "-cp", JUNIT4, Path(__file__).with_name("JavaServer.java")]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8")

    def ask(self, *words):
        print(*words, sep="\t", file=self.process.stdin, flush=True)
        lines = []
        while (line := self.process.stdout.readline()) != "end\n":
            assert line, "the JVM ended"
            lines.append(line.rstrip("\n"))
        return lines

    def compiled(self, sources, *options):
        """The folder of the classes, which is shared by all who compile the same text."""
        texts = [(path.name, path.read_bytes()) for path in sources]
        classes = self.folder / hashlib.sha256(repr((texts, options)).encode()).hexdigest()
        if not classes.exists():
            classes.mkdir()
            options = options if "-cp" in options else ("-cp", classes, *options)
            faults = self.ask("javac", "-proc:none", "-encoding", "UTF-8", *options, "-d", classes, *sources)
            assert not faults, "\n".join(faults)
        return classes

    def build(self, sources, classes, *options):
        """Compiles the sources under one folder into another."""
        shutil.copytree(self.compiled(sorted(sources.rglob("*.java")), *options), classes, dirs_exist_ok=True)
        if (sources / "META-INF").exists():
            shutil.copytree(sources / "META-INF", classes / "META-INF", dirs_exist_ok=True)

    def junit(self, source, classes, root, libraries=()):
        """Runs a JUnit 4 class, and gives each method's verdict and message."""
        tests = self.compiled([source], "-cp", JUNIT4)
        places = [":".join(map(str, paths)) for paths in (classes, libraries)]
        rows = [line.split("\t", 2) for line in self.ask("junit", source.stem, tests, *places, root)]
        return {method: (verdict, message) for verdict, method, message in rows}

    def close(self):
        self.process.communicate()


def write_classes(weft, classes, folder="src"):
    """Writes sources from {qualified name: text after the package line}."""
    for name, text in classes.items():
        weft.write(f"{folder}/{name.replace('.', '/')}.java", f"package {name.rpartition('.')[0]};\n{text}\n")


def write_archive(path, entries, compression=zipfile.ZIP_DEFLATED):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return path.read_bytes()


def files_under(folder, glob="**/*"):
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.glob(glob)) if path.is_file()}


def verdicts(weft, java, view, *classes, libraries=(), options=()):
    """Writes the JUnit class of a view, and gives each of its tests' verdict and message."""
    weft.write("view.hutn", view)
    shutil.rmtree(weft.folder / "junit", ignore_errors=True)
    weft("conform", "view.hutn", "--junit", "junit", "--junit-version", 4, *options)
    (source,) = (weft.folder / "junit").iterdir()
    judged, linked = ([weft.folder / path for path in paths] for paths in (classes, libraries))
    return java.junit(source, judged, weft.folder, linked)


def failures(verdicts):
    return {name: message for name, (verdict, message) in verdicts.items() if verdict == "failed"}


def findings(weft, *arguments, severity="error", status=None):
    """The findings of `weft conform` that have the severity and are not accepted."""
    result = weft("conform", *arguments, "--format", "json", status=status)
    assert result.returncode < 2, result.stderr
    report = json.loads(result.stdout)
    assert result.returncode == (0 if report["passed"] else 1)
    return [each for each in report["findings"] if each["severity"] == severity and not each["accepted"]]
