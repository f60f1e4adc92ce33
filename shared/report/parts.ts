/** Pieces that more than one pipeline's report is made of. */
import { flagOf } from "../define/options.js";
import { formatNumber } from "../text/index.js";
import { type Content, type Html, html } from "./html.js";

const MOST_LISTED = 200;

/** A list that opens on a click. */
export function fold(summary: Content, items: readonly Content[]): Html {
  const more =
    items.length > MOST_LISTED && html`<li class="soft">and ${formatNumber(items.length - MOST_LISTED)} more</li>`;
  return html`<details><summary>${summary}</summary><ul>${items.slice(0, MOST_LISTED).map((item) => html`<li>${item}</li>`)}${more}</ul></details>\n`;
}

/** A header, and rows whose first cells name them. A search box finds a row by `nameOf`. */
export function table([header = [], ...rows]: Content[][], nameOf?: (row: number) => string): Html {
  const line = ([name, ...cells]: Content[], at: number): Html =>
    html`<tr${nameOf && html` data-name="${nameOf(at)}"`}><th>${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>\n`;
  return html`<div class="scroll"><table><thead><tr>${header.map((name) => html`<th>${name}</th>`)}</tr></thead>
    <tbody>${rows.map(line)}</tbody></table></div>`;
}

export function namedValue(name: string, value: unknown): Html {
  return html`<code>${name}</code> ${show(value)}`;
}

/** A request's options as flags, after its `argument`. Those that are not set, or change no result, are left out. */
export function settingsFold(request: Record<string, unknown>, argument: string): Html {
  const { pipeline: _pipeline, force: _force, [argument]: first, ...options } = request;
  const named: Array<[string, unknown]> = Object.entries(options).map(([name, value]) => [flagOf(name), value]);
  const set = [[argument, first] as const, ...named].filter(([, value]) => value !== undefined && show(value) !== "");
  return fold(
    "Settings",
    set.map(([name, value]) => namedValue(name, value)),
  );
}

export function madeBy(run: { id: string; started: string }): string {
  return `Made by Trainyard in run ${run.id}, started ${run.started.slice(0, 16).replace("T", " ")} UTC`;
}

function show(value: unknown): string {
  return Array.isArray(value) ? value.join(", ") : String(value);
}
