import { type Content, cards, type Html, html, renderPage, type Section } from "../../shared/report/index.js";
import { madeBy, settingsFold } from "../../shared/report/parts.js";
import type { RunRecord } from "../../shared/runs/record.js";
import { formatBytes, formatNumber } from "../../shared/text/index.js";
import type { Compiled } from "./compiled.js";
import { FILES } from "./files.js";
import type { ChannelSummary, ComponentOutcome } from "./outcome.js";
import type { PreparedRequest } from "./request.js";
import { placeholderOf } from "./runtime/help.js";
import { needInWords } from "./summary.js";

export interface Contents {
  run: RunRecord;
  request: PreparedRequest;
  outcome: ComponentOutcome;
  /** Undefined for a Dockerfile. */
  compiled?: Compiled;
}

export function componentReport({ run, request, outcome, compiled }: Contents): string {
  const { component, image } = outcome.metrics;
  const { prepared: _prepared, ...settings } = request;
  const { inputs = 0, outputs = 0, packages = 0, bytes = 0 } = outcome.counts;
  const description = compiled?.signature.description.split(/\n\s*\n/).map((text) => html`<p>${text}</p>`);
  return renderPage({
    title: component ? `Component ${component.name}` : `Image ${image?.tag}`,
    subtitle: madeBy(run),
    lead:
      component &&
      html`${description}${cards([
        [formatNumber(inputs), inputs === 1 ? "input" : "inputs"],
        [formatNumber(outputs), outputs === 1 ? "output" : "outputs"],
        [formatNumber(packages), packages === 1 ? "package bundled" : "packages bundled"],
        [formatBytes(bytes), FILES.program],
      ])}`,
    warnings: outcome.warnings,
    sections: [
      component && component.inputs.length > 0 && { title: "Inputs", body: channelTable(component.inputs, true) },
      component && component.outputs.length > 0 && { title: "Outputs", body: channelTable(component.outputs, false) },
      component && compiled && usage(component, compiled),
      image && {
        title: "Image",
        body: html`<dl><dt>By digest</dt><dd><code>${image.image}</code></dd>
          <dt>Tag</dt><dd><code>${image.tag}</code></dd>
          ${request.baseImage && html`<dt>Base</dt><dd><code>${request.baseImage}</code></dd>`}
          <dt>Builder</dt><dd>${image.builder}</dd></dl>`,
      },
      compiled && bundled(compiled),
      { title: "This run", body: settingsFold(settings, "source") },
    ],
  });
}

function table(header: readonly string[], rows: ReadonlyArray<readonly Content[]>, textColumns: number): Html {
  const align = (column: number): string => (column < textColumns ? "text" : "whole");
  const row = (cells: readonly Content[]): Html =>
    html`<tr>${cells.map((cell, column) => html`<td class="${align(column)}">${cell}</td>`)}</tr>\n`;
  return html`<div class="scroll"><table>
    <thead><tr>${header.map((name, column) => html`<th class="${align(column)}">${name}</th>`)}</tr></thead>
    <tbody>${rows.map(row)}</tbody></table></div>`;
}

function channelTable(channels: readonly ChannelSummary[], inputs: boolean): Html {
  const code = (text: string): Html => html`<code class="whole">${text}</code>`;
  const rows = channels.map((one) => [
    code(one.name),
    one.type,
    code(one.flag),
    ...(inputs ? [one.default === undefined ? needInWords(one) : html`<code>${needInWords(one)}</code>`] : []),
    one.description,
  ]);
  return table(["Name", "Type", "Flag", ...(inputs ? ["Default"] : []), "Description"], rows, 5);
}

function usage(component: NonNullable<ComponentOutcome["metrics"]["component"]>, { signature }: Compiled): Section {
  const flags = signature.parameters
    .filter(({ optional }) => !optional)
    .map((one) => `${one.flag} ${placeholderOf(one)}`);
  const command = ["node", FILES.program, ...flags, ...(signature.result ? ["--output-path FILE"] : [])].join(" ");
  const keywords = component.inputs.filter(({ optional }) => !optional).map(({ name }) => `${name}=...`);
  const python = `step = kfp.components.load_component_from_file("${FILES.component}")\ntask = step(${keywords.join(", ")})`;
  return {
    title: "Using it",
    body: html`<p>On any machine with Node 20 or later:</p><pre>${command}</pre>
      <p>In a Kubeflow pipeline:</p><pre>${python}</pre>`,
  };
}

function bundled({ contents }: Compiled): Section {
  const rows = contents.map((one) => [one.name, one.package ? "package" : "file", formatNumber(one.bytes)]);
  return { title: `What is in ${FILES.program}`, body: table(["Name", "Kind", "Bytes"], rows, 2) };
}
