"""Runs the tests that a SQLite database holds, with Selenium, and adds a row to weft_result for each."""

import argparse
import csv
import sqlite3
import time
from datetime import datetime, timezone
from pathlib import Path

from web import Web, describe
from web_browsers import Browsers, Unavailable
from web_flow import Flow, Step

COLUMNS = ["test_id", "verdict", "message", "started", "seconds"]


def read_steps(database, test):
    """The test's steps, those of its tear-down first, so that they are known whatever fails."""
    steps, first_tear_down = [], None
    query = "SELECT position, kind, element, weak, remember_as, times FROM weft_step WHERE test_id = ? ORDER BY 1"
    for position, kind, element, weak, into, times in database.execute(query, [test]).fetchall():
        query = "SELECT value, is_template FROM weft_argument WHERE test_id = ? AND step = ? ORDER BY position"
        rows = database.execute(query, [test, position])
        arguments = [value if is_template else value.replace("$", "${$}") for value, is_template in rows]
        if kind == "tear down" and first_tear_down is None:
            first_tear_down = len(steps)
        if kind != "heading":
            steps.append(Step(kind, element, arguments, bool(weak), into or "", times or 0))
    return steps if first_tear_down is None else steps[first_tear_down:] + steps[:first_tear_down]


def execute(steps, open_browser):
    """The verdict and its message."""
    warnings = []
    flow = Flow(Web(open_browser, warnings.append))
    try:
        try:
            for step in steps:
                flow.add(step)
        finally:
            flow.tear_down()
        flow.web.raise_late_failure()
    except Unavailable as reason:
        return "blocked", str(reason)
    except Exception as error:
        return "fail", describe(error)
    return "warning" if warnings else "pass", "\n".join(warnings)


def run_all(database, browsers):
    for test, name, version in database.execute("SELECT id, browser, version FROM weft_test ORDER BY rowid").fetchall():
        browser = (name or "chromium").lower() + (f"@{version}" if version else "")
        started, clock = datetime.now(timezone.utc).isoformat(timespec="milliseconds"), time.monotonic()
        verdict, message = execute(read_steps(database, test), lambda: browsers.open(browser))
        row = [test, verdict, message, started, round(time.monotonic() - clock, 3)]
        with database:
            database.execute(f"INSERT INTO weft_result ({', '.join(COLUMNS)}) VALUES (?, ?, ?, ?, ?)", row)
        print(test, verdict, flush=True)
        yield row


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database")
    parser.add_argument("--load", type=Path, metavar="SQL", help="load this file first")
    parser.add_argument("--export", type=Path, metavar="CSV", help="also write this run's results there")
    options = parser.parse_args()
    database, browsers = sqlite3.connect(options.database), Browsers()
    if options.load:
        database.executescript(options.load.read_text(encoding="utf-8"))
    try:
        rows = list(run_all(database, browsers))
    finally:
        browsers.close()
    if options.export:
        with options.export.open("w", encoding="utf-8", newline="") as stream:
            csv.writer(stream).writerows([COLUMNS, *rows])
    return any(row[1] in ("fail", "error") for row in rows)


if __name__ == "__main__":
    raise SystemExit(main())
