"""Views of what Weft reads in a text diagram, and of the tests that it makes from one."""

import json


def diagrams_of(weft, path, *options):
    """The diagrams as JSON trees, in which references are the objects that they refer to."""
    model = json.loads(weft("convert", path, "--format", "json", *options).stdout)

    def follow(link):
        found = model
        for step in link["$ref"].split("/@")[1:]:
            feature, index = step.split(".")
            found = found[feature][int(index)]
        return found

    elements = [model]
    for element in elements:
        element["class"] = element["eClass"].rsplit("/", 1)[1]
        for feature, value in element.items():
            if isinstance(value, dict):
                element[feature] = follow(value)
            elif isinstance(value, list) and isinstance(value[0], dict):
                elements += [item for item in value if "$ref" not in item]
                element[feature] = [follow(item) if "$ref" in item else item for item in value]
    return model.get("diagrams", [])


def outline(holder):
    """A sequence diagram's items: 'A>B:label' for a message, and a tuple of operator and operands for a fragment."""
    items = []
    for item in holder.get("items", []):
        if item["class"] == "Message":
            sender, receiver = (item.get(end, {}).get("id", "") for end in ("sender", "receiver"))
            items.append(f"{sender}>{receiver}:{item.get('name', '')}")
        elif item["class"] == "Reference":
            items.append(f"ref {item['name']}")
        else:
            operands = [(operand.get("guard"), outline(operand)) for operand in item["operands"]]
            items.append((item.get("operator", "seq"), *operands))
    return items


def suite(weft, path, *options):
    return [json.loads(line) for line in weft("tests", path, "--format", "jsonl", *options).stdout.splitlines()]


def runs(weft, path, *options):
    """The inputs of each test, in a set."""
    return {tuple(test["inputs"]) for test in suite(weft, path, *options)}


OMISSIONS = """
for _, omission in ipairs(weft.load(weft.params.path).omissions) do
  print(("%d %s: %s"):format(omission.where.line, omission.diagram and omission.diagram.name or "-", omission.text))
end
"""


def omissions(weft, path):
    """'line diagram: text' for each thing that the reader left out and that may be a step."""
    return weft.script(OMISSIONS, path, "-D", f"path={path}").stdout.splitlines()


def puml(weft, body):
    return weft.write("d.puml", f"@startuml\n{body}\n@enduml\n")
