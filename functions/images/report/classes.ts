import { type Html, html, type Section, searchBox } from "../../../shared/report/index.js";
import { formatNumber } from "../../../shared/text/index.js";
import { describeReason } from "../dataset/reasons.js";
import type { ClassCounts, ClassMetrics } from "../outcome.js";
import { GROUPINGS, wholePercent } from "../summary.js";
import { MANY_CLASSES, type ReportContents } from "./contents.js";

const MAX_LEFT_OUT_SHOWN = 500;
const WEAKEST_NAMED = 8;

/** A narrow window does without the splits, which leaves room for the scores. */
const detailClass = (heading = ""): string | false => /^(Training|Validation|Test|Spare)$/.test(heading) && "roomy";

/** In a long table, the classes that need attention would be hard to find. */
function weakest(scores: readonly ClassMetrics[]): Html | false {
  const missed = scores
    .filter(({ correct, images }) => correct < images)
    .sort((a, b) => (a.recall ?? 0) - (b.recall ?? 0) || b.images - a.images)
    .slice(0, WEAKEST_NAMED);
  const names = missed.map(({ label, correct, images }) => `${label} (${correct} of ${images})`);
  return names.length > 0 && html`<p><b>Found least often:</b> ${names.join(", ")}.</p>`;
}

export function classesSection({ outcome: { counts, metrics } }: ReportContents): Section {
  const scores = new Map(metrics.perClass?.map((one) => [one.label, one]));
  const bySize = counts.perClass.toSorted((a, b) => b.rows - a.rows);
  const absent = bySize.filter(({ leftOut }) => leftOut);
  const shown = [...bySize.filter(({ leftOut }) => !leftOut), ...absent.slice(0, MAX_LEFT_OUT_SHOWN)];
  const largest = bySize[0]?.rows ?? 1;
  // Class sizes can differ a thousandfold, and on a plain scale most bars would vanish.
  const stretched = largest > 20 * Math.max(...shown.map(({ training }) => training));
  const width = (images: number): string => (100 * (images / largest) ** (stretched ? 0.5 : 1)).toFixed(1);

  const hasSpares = counts.spare > 0;

  const row = ({ label, rows, training, validation, test, spare, leftOut }: ClassCounts): Html => {
    const used = training + validation + test;
    const score = scores.get(label);
    const cells = [used, training, validation, test, ...(hasSpares ? [spare] : [])].map(formatNumber);
    if (score) cells.push(wholePercent(score.precision), wholePercent(score.recall));
    return html`<tr data-name="${label}" class="${leftOut && "soft"}"><th scope="row">${label}</th>
      <td class="roomy"><div class="bar"><i style="width:${width(rows)}%"></i>${!leftOut && html`<i style="width:${width(used)}%"></i>`}</div></td>
      <td>${formatNumber(rows)}</td>
      ${leftOut ? html`<td class="text" colspan="${headings.length - 1}">Left out: ${describeReason(leftOut)}</td>` : cells.map((cell, at) => html`<td class="${detailClass(headings[at + 1])}">${cell}</td>`)}</tr>\n`;
  };
  const headings = [
    "Before",
    "After",
    "Training",
    "Validation",
    "Test",
    ...(hasSpares ? ["Spare"] : []),
    ...(scores.size ? ["Precision", "Recall"] : []),
  ];

  return {
    title: "Classes",
    body: html`<p>The pale bar is what the source had of each class, and the dark bar is what the dataset took${
      stretched && " (both on a square-root scale)"
    }. A model learns from the training images and is tuned on the validation images. The test images are held out: it never learns from them, so they show how good it is.${hasSpares && " Spare images are more of those, which the dataset had no room for."} ${GROUPINGS[counts.groupedBy]}</p>
      ${scores.size > 0 && html`<p><b>Precision:</b> when the model names this class, how often it is right. <b>Recall:</b> how many images of this class it finds.</p>`}
      ${scores.size > MANY_CLASSES && weakest([...scores.values()])}
      ${shown.length > MANY_CLASSES && searchBox("Find a class")}
      <div class="scroll" tabindex="0"><table class="wide">
      <thead><tr><th>Class</th><th class="roomy"></th>${headings.map((heading) => html`<th class="${detailClass(heading)}">${heading}</th>`)}</tr></thead>
      <tbody>${shown.map(row)}</tbody></table></div>
      ${absent.length > MAX_LEFT_OUT_SHOWN && html`<p class="soft">dropped.csv lists the other ${formatNumber(absent.length - MAX_LEFT_OUT_SHOWN)} classes that were left out.</p>`}`,
  };
}
