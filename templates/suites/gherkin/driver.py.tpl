<%= include("../python/actions.py.tpl", { imports = "import ast\nimport json\n\nfrom behave import given, then, use_step_matcher, when" }) %>


def unquote(text):
    """Text that a step's line cannot hold as it is stands there as a JSON string."""
    return json.loads(text) if text.startswith('"') else text


def meets(adapter, condition):
    """Whether the product meets a condition such as "Card" and not "Cash"."""
    if isinstance(condition, str):
        return meets(adapter, ast.parse(condition, mode="eval").body)
    if isinstance(condition, ast.BoolOp):
        combine = all if isinstance(condition.op, ast.And) else any
        return combine(meets(adapter, operand) for operand in condition.values)
    if isinstance(condition, ast.UnaryOp):
        return not meets(adapter, condition.operand)
    return adapter.has(condition.value)


use_step_matcher("re")


@given("the system is in its initial state")
def start(context):
    context.adapter = Adapter()
    context.applies = True
    context.add_cleanup(context.adapter.close)


@given("the product has (?P<feature>.+)")
def need_feature(context, feature):
    if not context.adapter.has(unquote(feature)):
        context.scenario.skip(f"the product lacks {feature}")


@given("the product meets (?P<condition>.+)")
def need_condition(context, condition):
    if not meets(context.adapter, condition):
        context.scenario.skip(f"the product lacks {condition}")


@given("the next steps need (?P<condition>.+)")
def choose_steps(context, condition):
    context.applies = condition == "no feature" or meets(context.adapter, condition)


@given("(?P<guard>.+)")
def establish_guard(context, guard):
    if context.applies:
        context.adapter.given(unquote(guard))


@when("the test ends")
def end_test(context):
    if context.applies:
        context.observed, context.check = perform(context.adapter, "end"), check_end


@when("(?P<action>.+)")
def perform_action(context, action):
    if context.applies:
        context.observed, context.check = perform(context.adapter, unquote(action)), check


@then("(?P<expected>.+)")
def check_result(context, expected):
    if context.applies:
        context.check(context.adapter, unquote(expected), context.observed)


use_step_matcher("parse")
