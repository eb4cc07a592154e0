import shutil
import subprocess
from pathlib import Path

import pytest

JAR = Path("/usr/share/plantuml/plantuml.jar")


@pytest.fixture(scope="session")
def plantuml():
    """Gives the fields of PlantUmlOracle's line for each of some files."""
    if not JAR.is_file() or not shutil.which("javac"):
        pytest.skip("PlantUML or a JDK is absent")

    def read(paths):
        source = Path(__file__).with_name("PlantUmlOracle.java")
        options = ["-Djava.awt.headless=true", "-Dfile.encoding=UTF-8", "-XX:TieredStopAtLevel=1", "-cp", JAR]
        result = subprocess.run(["java", *options, source, *paths], capture_output=True, encoding="utf-8", check=True)
        return [line.split("\t")[1:] for line in result.stdout.splitlines()]

    return read
