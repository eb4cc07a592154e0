"""behave's hooks: a browser for each scenario, and its tear-down."""

import sys
from datetime import datetime, timezone
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

import web_settings  # noqa: E402
from web import Web  # noqa: E402
from web_browsers import Browsers  # noqa: E402
from web_flow import Flow  # noqa: E402


def before_all(context):
    context.browsers = Browsers()


def before_scenario(context, scenario):
    context.browser = web_settings.BROWSER
    web = Web(lambda: context.browsers.open(context.browser), lambda message: print("weft-warning:", message))
    context.flow = Flow(web)


def before_step(context, step):
    if step is context.scenario.steps[0]:
        print("weft-engine:", web_settings.ENGINE)
        print("weft-time:", datetime.now(timezone.utc).isoformat(timespec="milliseconds"))


def after_scenario(context, scenario):
    context.flow.tear_down()
    if scenario.status == "passed":
        context.flow.web.raise_late_failure()


def after_all(context):
    context.browsers.close()
