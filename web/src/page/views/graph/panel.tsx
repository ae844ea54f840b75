// The panel beside the picture: the selected node, the look and its legend, the layout, and saving.
import { Fragment, type JSX } from "preact";

import { togglePin } from "../../graph/gestures";
import { saveFormats, type Choice, type Described, type Named, type Opened, type SaveFormat, type Shown, type Styled } from "../../graph/protocol";
import { ask, chooseGraphOption, chosenLayout, chosenLook, layouts } from "../../graph/session";
import type { State } from "../../state";

export function Values({ values }: Pick<Described, "values">): JSX.Element {
  return <dl>{values.map(([name, value], index) => <Fragment key={index}><dt>{name}</dt><dd>{value}</dd></Fragment>)}</dl>;
}

function Nodes({ nodes }: { nodes: Named[] }): JSX.Element {
  return <div class="nodes">{nodes.map(({ node, label }) => <button key={node} type="button" title={label} onClick={() => { ask("select", node, true); }}>{label}</button>)}</div>;
}

function Selected({ selected, isPinned }: { selected: NonNullable<Shown["selected"]>; isPinned: boolean }): JSX.Element {
  const { label, values, neighbours, listed } = selected;
  return (
    <section class="card" id="selected">
      <div class="spread">
        <h2 aria-live="polite">{label}</h2>
        <div class="actions">
          <button type="button" id="pin" title="P" onClick={() => { togglePin(ask); }}>{isPinned ? "Unpin" : "Pin"}</button>
          <button type="button" class="plain" aria-label="Clear the selection" onClick={() => { ask("select", undefined); }}>✕</button>
        </div>
      </div>
      <Values values={values} />
      <h3>{neighbours.toLocaleString("en")} neighbour{neighbours === 1 ? "" : "s"}{neighbours > listed.length && `, the largest ${String(listed.length)}`}</h3>
      <Nodes nodes={listed} />
    </section>
  );
}

function Legend({ styled: { legend }, group }: { styled: Styled; group: number | undefined }): JSX.Element {
  return (
    <div id="legend">
      {legend.map(({ colour, label, count }, index) => {
        const entry = <><i style={{ background: colour }} /><span title={label}>{label}</span><small>{count?.toLocaleString("en")}</small></>;
        if (count === undefined) return <p key={index}>{entry}</p>;
        return <button key={index} type="button" class="plain" aria-pressed={index === group} onClick={() => { ask("pickOut", index === group ? undefined : index); }}>{entry}</button>;
      })}
    </div>
  );
}

function Chooser({ name, title, value, choices }: { name: string; title: string; value: string; choices: Choice[] }): JSX.Element {
  return (
    <label>
      {title}
      <select name={name} value={value} onChange={({ currentTarget }) => { chooseGraphOption(name, currentTarget.value); }}>
        {choices.map(({ id, title: words }) => <option key={id} value={id}>{words}</option>)}
      </select>
    </label>
  );
}

export function Panel({ state, opened }: { state: State; opened: Opened }): JSX.Element {
  const { selected, styled, group, pinned = [] } = state.graph.shown;
  const look = chosenLook();
  return (
    <aside class="panel" data-look={styled && `${styled.colour} ${styled.size}`}>
      {selected && <Selected selected={selected} isPinned={pinned.includes(selected.node)} />}
      <section class="card">
        <Chooser name="colour" title="Colour" value={look.colour} choices={opened.colours} />
        {styled && <Legend styled={styled} group={group} />}
        <Chooser name="size" title="Size" value={look.size} choices={opened.sizes} />
        {styled && <Nodes nodes={styled.largest} />}
        {styled?.notes.map((note) => <p key={note} class="note">{note}</p>)}
      </section>
      <section class="card screen">
        <Chooser name="layout" title="Layout" value={chosenLayout()} choices={Object.entries(layouts).map(([id, title]) => ({ id, title }))} />
        <div class="spread">
          <label class="tick">
            <input type="checkbox" name="labels" checked={state.address.options.labels !== "off"} onChange={({ currentTarget }) => { chooseGraphOption("labels", currentTarget.checked ? "" : "off"); }} />
            Labels
          </label>
          {pinned.length > 0 && <button type="button" id="unpin-all" onClick={() => { ask("unpin", pinned); }}>Unpin {pinned.length === 1 ? "1 node" : `${String(pinned.length)} nodes`}</button>}
        </div>
        <h3>Save</h3>
        <div class="actions">
          {Object.entries(saveFormats).map(([format, title]) => <button key={format} type="button" id={`save-${format}`} onClick={() => { ask("save", format as SaveFormat); }}>{title}</button>)}
        </div>
      </section>
    </aside>
  );
}
