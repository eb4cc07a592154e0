"""Where diagrams are found in Markdown and MDX, and the places that their steps lead back to."""

import pytest

STEPS = """
for _, message in ipairs(weft.load(weft.params.path):all("behaviour.Message")) do
  local at = weft.position(message)
  print(("%s %d:%d %s"):format(message.name, at.line, at.column, message:eContainer().name))
end
"""
PING = "sequenceDiagram\nA->>B: ping\n"
FENCE = f"```mermaid\n{PING}```\n"


def behind(prefix, text):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


CASES = {
    "front matter": ("d.mdx", f"---\ntitle: T\n---\n{FENCE}", ["ping 6:1 d"]),
    "left open": ("d.md", f"# Ping\n```mermaid\n{PING}", ["ping 4:1 Ping"]),
    "left open in a quotation": ("d.md", behind("> ", f"```mermaid\n{PING}") + "\nA->>B: no\n", ["ping 3:3 d"]),
    "left open in a list": ("d.md", f"1. ```mermaid\n{behind('   ', PING)}2. A->>B: no\n", ["ping 3:4 d"]),
    "quotation in a list": ("d.md", "- a\n  - b\n" + behind("    > ", FENCE), ["ping 5:7 d"]),
    "longer closer": ("d.md", f"~~~ mermaid title=x\n{PING}~~~~~\nA->>B: no\n", ["ping 3:1 d"]),
    "indented example": ("d.md", "Write:\n\n" + behind("    ", FENCE), []),
    "indented in MDX": ("d.mdx", "Look:\n\n" + behind("    ", FENCE), ["ping 5:5 d"]),
    "comment": ("d.md", f"<!--\n{FENCE}-->\n", []),
    "comment in MDX": ("d.mdx", f"{{/*\n{FENCE}*/}}\n{FENCE}", ["ping 9:1 d"]),
    "tabs": (
        "d.mdx",
        f"import Tabs from 'x';\n\n# Pay\n<Tabs>\n  <TabItem value='a'>\n{behind('    ', FENCE)}  </TabItem>\n</Tabs>\n",
        ["ping 8:5 Pay"],
    ),
    "after a tag": ("d.mdx", f"<Frame>\n```js\na\n\nb\n```\n{FENCE}</Frame>\n", ["ping 9:1 d"]),
    "details": ("d.md", f"<details>\n<summary>S</summary>\n{FENCE}</details>\n", ["ping 5:1 d"]),
    "admonition": ("d.md", "!!! note\n\n" + behind("    ", FENCE), ["ping 5:5 d"]),
    "element": ("d.md", '<div class="mermaid">sequenceDiagram\n\nA-&gt;&gt;B: ping</div>\n', ["ping 3:1 d"]),
    "component": ("d.mdx", f"<Mermaid chart={{`\n{PING}`}} />\n", ["ping 3:1 d"]),
    "shortcode": ("d.md", f"{{{{< mermaid >}}}}\n{PING}{{{{< /mermaid >}}}}\n", ["ping 3:1 d"]),
    "hidden source": ("d.md", "Log *in*\n---\n<!--\n@startuml\n\nA -> B : ping\n@enduml\n-->\n", ["ping 6:1 Log in"]),
    "only an end mark": ("d.md", "```plantuml\nA -> B : ping\n@enduml\n```\n```mermaid\n```\n", ["ping 2:1 d"]),
}


@pytest.mark.parametrize("case", CASES)
def test_steps_and_their_places(weft, case):
    name, content, steps = CASES[case]
    result = weft.script(STEPS, weft.write(name, content.encode()), "-D", f"path={name}")
    assert (result.stdout.splitlines(), result.stderr) == (steps, "")


def test_mdx_is_found_in_a_folder(weft):
    weft.write("docs/ping.mdx", FENCE)
    assert '"ping"' in weft("tests", "docs", "--format", "jsonl").stdout
