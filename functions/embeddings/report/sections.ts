import { baseName } from "../../../shared/locations/index.js";
import { type Html, html, type Section } from "../../../shared/report/index.js";
import { shellWord } from "../../../shared/summary/index.js";
import { counted, formatNumber, formatPercent } from "../../../shared/text/index.js";
import type { Statistics } from "../export/statistics.js";
import { FILES, VERSION_FILES } from "../files.js";
import { describeReason } from "../filtering/account.js";
import { type EmbeddingsOutcome, heldOutMetrics } from "../outcome.js";
import { times } from "../quality/lift.js";

function bar(share: number, isOurs: boolean): Html {
  const fill = html`<i style="width: ${(share * 100).toFixed(1)}%"></i>`;
  return html`<td class="roomy"><div class="bar">${fill}${isOurs && fill}</div></td>`;
}

export function popularitySection({ metrics }: EmbeddingsOutcome): Section | false {
  const measured = heldOutMetrics.safeParse(metrics).data;
  if (!measured) return false;
  const { heldOut, hitRate, popularityHitRate, lift, liftInterval } = measured;
  const row = (title: string, rate: number, isOurs: boolean): Html =>
    html`<tr><th>${title}</th><td>${formatNumber(rate * heldOut)}</td><td>${formatPercent(rate)}</td>${bar(rate / (Math.max(hitRate, popularityHitRate) || 1), isOurs)}</tr>`;
  return {
    title: "Against popularity",
    body: html`<p>One item was hidden in each of ${counted(heldOut, "group")}, and vectors were trained without those rows. A hit is a hidden item among the ten best matches for the rest of its group. The published vectors were then trained on all the rows.</p>
      <table><thead><tr><th>The ten items offered</th><th>Hits</th><th>Hit rate</th><th class="roomy"></th></tr></thead>
      <tbody>${row("The best matches", hitRate, true)}${row("The most popular that the group lacks", popularityHitRate, false)}</tbody></table>
      <p>That is a lift of <b>${times(lift)}</b>, likely ${times(liftInterval[0])} to ${times(liftInterval[1])} (a 95% confidence interval).</p>`,
  };
}

export function gatesSection({ metrics: { gates } }: EmbeddingsOutcome): Section {
  const rows = gates.map(
    ({ name, passed, detail }) =>
      html`<tr><th>${name}</th><td class="text ${passed ? "good" : "bad"}">${passed ? "passed" : "failed"}</td><td class="text">${detail}</td></tr>`,
  );
  return {
    title: "Gates",
    body: html`<p>A version becomes current only if it passes them all.</p><table><tbody>${rows}</tbody></table>`,
  };
}

export function rowsSection({ counts }: EmbeddingsOutcome, reading: string): Section {
  const { rows, used, leftOut, items, groups, sourceItems, sourceGroups } = counts;
  const row = (title: string, count: number, isUsed = false): Html =>
    html`<tr><th>${title}</th><td>${formatNumber(count)}</td><td>${formatPercent(count / rows)}</td>${bar(count / rows, isUsed)}</tr>`;
  return {
    title: "What became of the rows",
    body: html`<p>The source has ${counted(rows, "row")}, with ${reading}. Training saw ${formatNumber(items)} of its ${counted(sourceItems, "item")}, in ${formatNumber(groups)} of its ${counted(sourceGroups, "group")}.</p>
      <table><tbody>${row("Used", used, true)}${Object.entries(leftOut).map(([reason, count]) => row(`Left out: ${describeReason(reason)}`, count))}</tbody></table>`,
  };
}

export function filesSection(
  { status, outputs, metrics }: EmbeddingsOutcome,
  { length }: Statistics,
  out: string,
  example: string | undefined,
): Section {
  const version = `models/${outputs.version}`;
  const [least, most] = [length.min, length.max].map((value) => Number(value.toPrecision(3)));
  const lengths =
    least === most ? `Every vector's length is ${most}.` : `The vectors' lengths run from ${least} to ${most}.`;
  const files = [
    [`${version}/${VERSION_FILES.csv}`, `Each item's id and its ${metrics.dimensions} values, with no header.`],
    [`${version}/${VERSION_FILES.tfrecords}`, "The same, as TensorFlow Examples."],
    [`${version}/${VERSION_FILES.statistics}`, `The spread of each dimension. ${lengths}`],
    [FILES.dropped, "Every item and group that lost rows, with the reason."],
  ];
  const folder = status === "succeeded" ? baseName(out) : `${baseName(out)}/${version}`;
  return {
    title: "Using the results",
    body: html`<p>These are beside this page, in the folder ${baseName(out)}.</p>
      <dl>${files.map(([name, meaning]) => html`<dt><code>${name}</code></dt><dd>${meaning}</dd>`)}</dl>
      ${example !== undefined && html`<p>To find items like one or several others:</p><pre>trainyard match ${shellWord(folder)} ${example.startsWith("-") && "-- "}${shellWord(example)}</pre>`}`,
  };
}
