import { sum } from "../../shared/collections/index.js";
import { baseName, within } from "../../shared/locations/index.js";
import { cards, type Html, html, renderPage, type Section } from "../../shared/report/index.js";
import { table } from "../../shared/report/parts.js";
import { counted, formatBytes, formatNumber, formatPercent } from "../../shared/text/index.js";
import { describeDamage } from "../../shared/tfrecord/index.js";
import type { ClassCounts } from "./classes.js";
import { placeOf } from "./files.js";
import { type ShardMix, sizesOf } from "./mixing.js";
import type { ShuffleCounts, ShuffleOutcome } from "./outcome.js";
import type { ShuffleRequest } from "./request.js";
import type { FileDamage } from "./steps/scatter.js";
import { describeMixing, describeReason } from "./summary.js";

export interface ReportContents {
  request: ShuffleRequest;
  outcome: ShuffleOutcome;
  mixes: ShardMix[];
  damage: FileDamage[];
}

/** From Okabe and Ito's palette, which colour-blind readers can tell apart. */
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"];
const OTHERS = "#999";
const MOST_ROWS = 500;
const DAMAGE_SHOWN = 20;

function largest(classes: ClassCounts, most: number): Array<[label: string, records: number]> {
  const all = [...sizesOf(classes)];
  const kept = new Set(all.toSorted(([, a], [, b]) => b - a).slice(0, most));
  return all.filter((one) => kept.has(one));
}

/** The classes that have a colour of their own. */
export function drawnClasses(classes: ClassCounts): string[] {
  return largest(classes, COLOURS.length).map(([label]) => label);
}

export function shuffleReport(contents: ReportContents): string {
  const { request, outcome } = contents;
  const { records, shards, bytes, uncompressedBytes, duplicates, leftOut, files } = outcome.counts;
  const order = request.seed === undefined ? "in order of their SHA-1" : `with seed ${request.seed}`;
  return renderPage({
    title: `Shuffled records: ${request.outputDatasetName ?? placeOf(request).part}`,
    subtitle: `The records of ${counted(files, "file")}, shuffled ${order}.`,
    lead: cards([
      [formatNumber(records), records === 1 ? "record" : "records"],
      [formatNumber(shards), shards === 1 ? "shard" : `shards, of about ${counted(records / shards, "record")} each`],
      [formatBytes(bytes), `in all, or ${formatBytes(uncompressedBytes)} uncompressed`],
      [
        formatNumber(duplicates),
        `exact duplicates${duplicates === 0 ? "" : leftOut.duplicate > 0 ? ", removed" : ", kept"}`,
      ],
    ]),
    warnings: outcome.warnings,
    sections: [
      classesSection(outcome.counts),
      mixingSection(contents),
      accountsSection(contents),
      filesSection(contents),
    ],
  });
}

function classesSection(counts: ShuffleCounts): Section | false {
  const shown = largest(counts, MOST_ROWS);
  const most = Math.max(...shown.map(([, records]) => records));
  const rows = shown.map(([label, records]) => [
    label,
    formatNumber(records),
    formatPercent(records / counts.records),
    html`<div class="bar roomy"><i></i><i style="width:${formatPercent(records / most)}"></i></div>`,
  ]);
  const body = html`<p>By the first value of the feature <code>label</code>.
    ${sizesOf(counts).size > MOST_ROWS && `These are the ${MOST_ROWS} largest of ${formatNumber(counts.perClass.length)}.`}</p>
    ${table([["Class", "Records", "Share", ""], ...rows])}`;
  return counts.perClass.length > 0 && { title: "Classes", body };
}

function stackedBar(labels: string[], shown: number[], records: number): Html {
  const slices = [...shown, records - sum(shown)].map((count, at) => {
    const title = `${labels[at] ?? "others"}: ${formatNumber(count)}`;
    return (
      count > 0 &&
      html`<span title="${title}" style="flex:${count} 0 0;background:${at < shown.length ? COLOURS[at] : OTHERS}"></span>`
    );
  });
  return html`<div style="display:flex;height:.8rem;width:min(26rem,30vw)">${slices}</div>`;
}

function mixingSection({ outcome: { counts, metrics }, mixes }: ReportContents): Section | undefined {
  if (!metrics.mixing) return undefined;
  const labels = drawnClasses(counts);
  const sizes = sizesOf(counts);
  const worst = new Set(mixes.toSorted((a, b) => b.distance - a.distance).slice(0, MOST_ROWS));
  const whole = stackedBar(
    labels,
    labels.map((label) => sizes.get(label) ?? 0),
    counts.records,
  );
  const rows = mixes
    .filter((mix) => worst.has(mix))
    .map(({ shard, records, shown, distance }) => [
      String(shard).padStart(5, "0"),
      formatNumber(records),
      stackedBar(labels, shown, records),
      formatPercent(distance),
    ]);
  const key = (label: string, colour = OTHERS): Html =>
    html`<span class="whole"><span style="color:${colour}">■</span> ${label}</span> &ensp;`;
  return {
    title: "How evenly the shards mix them",
    body: html`<p>${describeMixing(metrics.mixing)} The furthest shard is ${formatPercent(metrics.mixing.worst)} away.
      The distance is the share of a shard's records that would have to change class for it to match the whole set.
      ${mixes.length > MOST_ROWS && `These are the ${MOST_ROWS} furthest.`}</p>
      <p>Class &ensp;${labels.map((label, at) => key(label, COLOURS[at]))}${sizes.size > labels.length && key("others")}</p>
      ${table([["Shard", "Records", "", "Distance"], ["Whole set", formatNumber(counts.records), whole, ""], ...rows])}`,
  };
}

function accountsSection({ outcome: { counts, outputs }, damage }: ReportContents): Section | false {
  const rows = [
    ["Read", counts.read] as const,
    ...Object.entries(counts.leftOut).filter(([, count]) => count > 0),
    ["Written", counts.records] as const,
  ].map(([name, count]) => [name in counts.leftOut ? `Left out: ${describeReason(name)}` : name, formatNumber(count)]);
  const body = html`${table([["", "Records"], ...rows])}
    ${damage.slice(0, DAMAGE_SHOWN).map((one) => html`<p>${describeDamage(one.uri, one)}.</p>`)}
    ${damage.length > DAMAGE_SHOWN && html`<p><code>${baseName(outputs.dropped ?? "")}</code> lists more.</p>`}`;
  return counts.read > counts.records && { title: "What was left out", body };
}

function filesSection({ request, outcome: { outputs } }: ReportContents): Section {
  const nearby = (location: string | undefined): string | undefined =>
    location && (within(placeOf(request).folder, location) ?? location);
  const rows = [
    ["Input", request.givenPatterns],
    ["Shards", nearby(outputs.shards)],
    ["Dataset config", nearby(outputs.config)],
    ["Example info", nearby(outputs.exampleInfo)],
    ["Damaged records", nearby(outputs.dropped)],
  ];
  return {
    title: "Files",
    body: html`<dl>${rows.map(([name, location]) => location && html`<dt>${name}</dt><dd><code>${location}</code></dd>`)}</dl>
      <p>TensorFlow reads the shards with <code>compression_type="GZIP"</code>. <code>trainyard inspect</code> verifies and prints them.</p>`,
  };
}
