"""What generated pytest tests do on a product."""

from transforms.diagrams.judge.printed import tests_run_on as run_on


def record_runs(weft, *arguments):
    """A function from a product's features to the guards and actions of each test that is not skipped."""
    source = weft("tests", *arguments, "--format", "pytest").stdout

    def calls(step):
        return [f"[{text}]" for text in step.texts] + [step.action]

    return lambda product: [[call for step in test for call in calls(step)] for test in run_on(source, product)]
