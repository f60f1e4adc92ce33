import { baseName } from "../../shared/locations/index.js";
import { cards, type Html, html, renderPage } from "../../shared/report/index.js";
import { madeBy, settingsFold } from "../../shared/report/parts.js";
import { formatNumber, formatPercent } from "../../shared/text/index.js";
import type { Statistics } from "./export/statistics.js";
import type { EmbeddingsOutcome } from "./outcome.js";
import { formatLatency } from "./quality/gates.js";
import { times } from "./quality/lift.js";
import { type Neighbours, neighboursSection } from "./report/neighbours.js";
import { filesSection, gatesSection, popularitySection, rowsSection } from "./report/sections.js";
import type { EmbeddingsRequest } from "./request.js";

export interface ReportContents {
  run: { id: string; started: string };
  request: EmbeddingsRequest;
  outcome: EmbeddingsOutcome;
  statistics: Statistics;
  neighbours: readonly Neighbours[];
  reading: string;
}

export function embeddingsReport({ run, request, outcome, statistics, neighbours, reading }: ReportContents): string {
  return renderPage({
    title: `Similar items from ${baseName(request.source)}`,
    subtitle: madeBy(run),
    lead: lead(outcome),
    warnings: outcome.warnings,
    sections: [
      gatesSection(outcome),
      popularitySection(outcome),
      neighboursSection(neighbours, request.itemNames !== undefined),
      rowsSection(outcome, reading),
      filesSection(outcome, statistics, request.out, neighbours[0]?.id),
      { title: "How it was made", body: settingsFold(request, "source") },
    ],
  });
}

function lead({ status, counts, metrics, outputs }: EmbeddingsOutcome): Html {
  const { hitRate, lift, latency, gates } = metrics;
  const verdict =
    status === "succeeded" ? "passed its gates, and became current." : "was refused, and is kept only for inspection.";
  return html`<p class="verdict ${status === "succeeded" ? "good" : "bad"}">Version ${outputs.version} ${verdict}</p>
    ${gates.map(({ passed, detail }) => !passed && html`<p class="bad">${detail}</p>`)}
    ${cards([
      [formatNumber(counts.items), `items, from ${formatNumber(counts.groups)} groups`],
      hitRate !== undefined && [formatPercent(hitRate), "of hidden items found in ten guesses"],
      lift !== undefined && [times(lift), "the hits of popular items"],
      latency !== undefined && [formatLatency(latency), "a query"],
    ])}`;
}
