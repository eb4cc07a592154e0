"""What is built in uses the Lua API as the manual describes it, so a user can do the same. Tests may reach further."""

import re

from support import ROOT

PUBLIC, FRONT_ENDS = (ROOT / "docs/lua-api.md").read_text().split("\n## For front ends\n")
STRING_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|--.*""")


def sources(*folders):
    """Each file's name and its Lua. That of a template is what its tags hold."""
    for path in sorted(path for folder in folders for path in (ROOT / folder).rglob("*")):
        name = str(path.relative_to(ROOT))
        if path.suffix == ".tpl":
            yield name, "\n".join(re.findall(r"<%(?![%#])(.*?)%>", path.read_text(), re.S))
        elif path.suffix == ".lua" and "node_modules" not in name:
            yield name, path.read_text()


def users():
    """The same, and the part of the manual that the file may draw on."""
    for name, code in sources("transforms", "viewpoints", "templates", "examples"):
        yield name, code, PUBLIC
    for name, code in sources("runtime/cli", "runtime/explorer"):
        yield name, code, PUBLIC + FRONT_ENDS


def required(code):
    return set(re.findall(r"""\brequire\(?\s*["']([\w.-]+)""", code))


def modules_in(manual):
    return required(manual) | set(re.findall(r"`(weft\.[a-z_.]+)`", manual))


def test_every_module_is_in_the_manual():
    missing = [
        (name, module)
        for name, code, manual in users()
        for module in required(code)
        if module.startswith("weft.") and module not in modules_in(manual)
    ]
    assert missing == []


def test_every_function_of_weft_is_in_the_manual():
    documented = set(re.findall(r"`weft\.(\w+)", PUBLIC))
    missing = [
        (name, function)
        for name, code, _ in users()
        for function in set(re.findall(r"(?<![\w.])weft\.(\w+)", STRING_OR_COMMENT.sub("", code))) - documented
    ]
    assert missing == []


def test_only_front_ends_use_their_part_of_a_public_module():
    shared = modules_in(PUBLIC) & modules_in(FRONT_ENDS)
    assert "weft.notations" in shared
    missing = []
    for name, code in sources("transforms", "viewpoints", "templates", "examples"):
        for module in shared & required(code):
            call = re.escape(f'require("{module}")')
            holders = "|".join([call, *re.findall(rf"local (\w+) = {call}$", code, re.M)])
            used = set(re.findall(rf'(?<![\w."])(?:{holders})\.(\w+)', code))
            missing += [(name, function) for function in used if not re.search(rf"[`.]{function}\(", PUBLIC)]
    assert missing == []


def test_what_users_copy_needs_no_private_module():
    private = [
        (name, module)
        for name, code in sources("viewpoints", "templates/engines", "examples")
        for module in required(code)
        if module.startswith(("transforms.", "runtime."))
    ]
    assert private == []


def test_the_library_does_not_use_its_own_top():
    """weft.lua loads its parts by computed names, so a module that went through it could close a cycle unseen."""
    parts = re.findall(r"^  (\w+) = { module", (ROOT / "runtime/lua/weft.lua").read_text(), re.M)
    assert "validation" in parts
    for name, code in sources("runtime/lua/weft"):
        used = re.findall(r"(?<![\w.])weft\.(\w+)", STRING_OR_COMMENT.sub("", code))
        assert "weft" not in required(code) and not set(used) & set(parts), name


def test_editors_get_every_public_module(weft):
    weft("types", "-o", "types")
    for root in (ROOT / "runtime/lua", ROOT / "transforms"):
        for path in [*root.glob("weft.lua"), *root.glob("weft/**/*.lua")]:
            assert weft.read(f"types/{path.relative_to(root)}") == path.read_text()
