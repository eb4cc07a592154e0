"""Reading Mermaid, and the diagrams in Markdown files."""

import json

import pytest
from support.text_diagrams import diagrams_of, outline, runs, suite


def test_a_sequence_diagram(weft):
    path = weft.write(
        "d.mmd",
        """
        ---
        title: Order
        ---
        %%{init: {
          "theme": "dark" }}%%
        sequenceDiagram
          autonumber
          box Aqua Front
            actor U as The user
          end
          U->>+web-app: order<br/>#35;1; web-app--)Queue: put
          par first
            rect rgb(0, 0, 0)
              web-app-->>-U: a; b
            end
          and second
            critical connect
              Queue-xDB: try
            option timeout
              Queue->>Queue: log
            end
          end
        """,
    )
    (diagram,) = diagrams_of(weft, path)
    critical = ("alt", ("connect", ["Queue>DB:try"]), ("timeout", ["Queue>Queue:log"]))
    assert (diagram["name"], diagram["lifelines"][0]["name"]) == ("Order", "The user")
    assert outline(diagram) == [
        "U>web-app:order #1",
        "web-app>Queue:put",
        ("par", ("first", ["web-app>U:a; b"]), ("second", [critical])),
    ]
    assert [(item.get("sort"), item["number"]) for item in diagram["items"][:2]] == [(None, "1"), ("asynchCall", "2")]


def test_variability_and_expectations(weft):
    path = weft.write(
        "d.mmd",
        """
        sequenceDiagram
          Note over A: <<requires>> Receipt, Card
          alt <<alternative_XOR>> Card
            A->>B: swipe
            Note right of B: expect: it beeps
          else #lt;#lt;alternative_XOR#gt;#gt; Cash
            A->>B: count
          end
          opt <<optional>> Receipt
            B->>A: print
          end
        """,
    )
    (test,) = suite(weft, path, "--product", "Card")
    assert (test["inputs"], test["outputs"]) == (["[Card] swipe"], ["it beeps"])
    assert "Receipt" in weft("tests", path, "--product", "Cash,Receipt", status=2).stderr


def test_a_state_diagram(weft):
    path = weft.write(
        "d.mmd",
        """
        stateDiagram-v2
          direction LR
          state ok <<choice>>
          [*] --> Idle:::calm
          Idle : Waiting
          Idle --> ok : pay
          ok --> Busy : if paid
          state Busy {
            [*] --> Work
            Work --> [*] : done
          }
          note right of Busy
            a remark
          end note
          Busy --> [*]
        """,
    )
    (test,) = suite(weft, path)
    assert test["inputs"] == ["start", "[if paid] pay", "done", "go from Busy to the end"]
    assert test["outputs"][:2] == ["The state is Waiting", "The state is Busy.Work"]


def test_a_flowchart_is_an_activity(weft):
    path = weft.write(
        "d.mmd",
        """
        graph TD;
          S([Start]) --> A["Read (all)"] --> Q{Valid?}
          Q -- yes --> store
          Q -.->|no| R[Reject]:::bad
          subgraph store [Database]
            W[Write] ==> C[Commit]
          end
          store & R --> E((End))
          style R fill:#f00
        """,
    )
    assert runs(weft, path) == {("Read (all)", "[Valid? yes] Write", "Commit"), ("Read (all)", "[Valid? no] Reject")}


def test_an_arrow_to_a_subgraph_leads_through_the_subgraphs_in_it(weft):
    inner = "subgraph One\ni --> j\nend\nsubgraph Two\nsubgraph Deep\nk\nend\nend"
    path = weft.write("d.mmd", f"graph LR\nsubgraph Top\n{inner}\nend\nA --> Top --> B\nOne --> Two\n")
    assert runs(weft, path) == {("A", "i", "j", "k", "B")}


def test_every_part_of_a_flowchart_without_a_start_is_tested(weft):
    path = weft.write("d.mmd", "graph LR\nA --> B\nC --> D --> C\n")
    assert {test[:2] for test in runs(weft, path)} == {("A", "B"), ("C", "D")}


def test_markdown_blocks_are_named_after_their_headings(weft):
    weft.write(
        "README.md",
        """
        # Log in
        ```mermaid
        sequenceDiagram
          A->>B: one
        ```
        ````text
        ```mermaid
        sequenceDiagram
          A->>B: only quoted
        ```
        ````
        ## Log *out*
        > ~~~plantuml
        > A -> B : two
        > ~~~
        ```mermaid
        pie title Share
        ```
        ::: mermaid
        sequenceDiagram
          A->>B: three
          loop forever
        :::
        """,
    )
    result = weft("info", "README.md")
    assert result.stderr.splitlines() == [
        "README.md:17:1: warning: skipped 'pie title Share': not a sequence diagram, state diagram or flowchart",
        "README.md:19:1: warning: skipped this diagram: README.md:22:3: 'loop' is never closed by 'end'",
    ]
    found = [(test["suite"], test["inputs"], test["sources"]) for test in suite(weft, "README.md", "--skip=.")]
    assert found == [("Log in", ["one"], ["README.md:4"]), ("Log out", ["two"], ["README.md:14"])]


def test_a_file_is_recognised_by_its_content(weft):
    path = weft.write("d.txt", "\ufeff%% saved on Windows\r\n\r\nsequenceDiagram\r\n\tA->>B: é\r\n".encode())
    assert runs(weft, path) == {("é",)}


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("d.mmd", "sequenceDiagram\nA->>B: a\nend\n", "3:1: error: 'end' closes nothing"),
        ("d.mmd", "stateDiagram\nstate A {\n", "2:1: error: state A is never closed by '}'"),
        ("d.mmd", "%% nothing\n", "1:1: error: there is no diagram here"),
        ("d.md", "::: mermaid\nsequenceDiagram\nA->>B: a\n", "1:1: error: this block is never closed"),
    ],
)
def test_faults_are_located(weft, name, content, message):
    assert f"{name}:{message}" in weft("tests", weft.write(name, content).name, status=2).stderr


def test_the_options_of_a_critical_region_exclude_each_other(weft):
    text = "sequenceDiagram\ncritical up\nA->>B: connect\noption slow\nA->>A: wait\noption refused\nA->>A: log\nend\n"
    lines = weft("tests", weft.write("d.mmd", text), "--format", "jsonl").stdout.splitlines()
    assert [json.loads(line)["inputs"] for line in lines] == [["[up] connect"], ["[slow] wait"], ["[refused] log"]]


@pytest.mark.parametrize(
    "body, warned",
    [
        ("NOTE\nA->>B: x", True),
        ("opt a\nA->>B: x\nend\nNOTE", True),
        ("opt a\nA->>B: x\nNOTE\nend", False),
    ],
)
def test_an_expected_result_is_in_a_test_or_warned_of(weft, body, warned):
    result = weft("tests", weft.write("d.mmd", "sequenceDiagram\n" + body.replace("NOTE", "Note over A: expect: fine")))
    assert ("no test has this expected result" in result.stderr, "fine" in result.stdout) == (warned, not warned)
