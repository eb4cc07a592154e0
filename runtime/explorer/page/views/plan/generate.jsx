// The files that an engine makes of the chosen tests.
import { useState } from "preact/hooks";
import { useAnswer } from "../../shell/hooks.js";
import { Button, Select } from "../../widgets/controls.jsx";
import { Icon } from "../../widgets/icons.jsx";
import { Empty, List, Notice } from "../../widgets/panels.jsx";
import { count } from "../../widgets/words.js";
import { useEditor } from "./editor.js";
import { FilterBar, Unavailable } from "./tests.jsx";

/** @typedef {{name: string, text?: string, main?: boolean, cut?: boolean}} File */

/** @param {import("./tests.jsx").Choosing & {engine: string, onEngine: (engine: string) => void}} props */
export function Generate({ selection, onSelect, engine, onEngine }) {
  const { app, rereads } = useEditor();
  const answer = useAnswer(app, "preview", { selection, engine, rereads }, "Generating");
  const [name, setName] = useState("");
  /** @type {File[]} */
  const files =
    answer.result?.files.toSorted(
      (/** @type {File} */ a, /** @type {File} */ b) => Number(!a.main) - Number(!b.main),
    ) ?? [];
  const at = Math.max(
    0,
    files.findIndex((file) => file.name === name),
  );
  const archive = `${app.stem}-${engine}.zip`;
  const download = async () => {
    const name = files.length === 1 ? files[0].name : archive;
    app.download(await app.call("generate", { selection, engine, name }, "Generating"));
  };
  /** @param {File} file */
  const row = (file) => [
    <Icon name={file.main ? "flask" : "file"} />,
    <span class="clip" title={file.name} children={file.name} />,
  ];
  const engines = app.facts.engines.map((/** @type {any} */ each) => [each.name, each.description ?? each.name]);
  return (
    <>
      <FilterBar selection={selection} onSelect={onSelect}>
        <Select label="Engine" bare value={engine} choices={engines} onChange={onEngine} />
        <Button
          kind="primary"
          icon="download"
          disabled={!files.length || answer.pending}
          onClick={download}
          children="Download"
        />
      </FilterBar>
      {!answer.result && <Unavailable answer={answer} />}
      {files.length > 0 && (
        <div class="plan-split">
          <div class="plan-files">
            <p class="hint padded">
              {count(answer.result.count, "test")} in {count(files.length, "file")}
            </p>
            <List
              label="Files"
              items={files}
              height={32}
              row={row}
              current={at}
              onPick={(index) => setName(files[index].name)}
            />
          </div>
          <div class="plan-detail" key={files[at].name}>
            {files[at].text === undefined && (
              <Empty icon="table" title={files[at].name} children="Download it to open it in a spreadsheet." />
            )}
            {files[at].cut && <Notice>This is the start of the file. The download has all of it.</Notice>}
            {files[at].text && <pre class="padded">{files[at].text}</pre>}
          </div>
        </div>
      )}
    </>
  );
}
