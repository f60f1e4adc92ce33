/** The gates on held-out items. Lift is compared, and not the hit rate, which moves with the catalog's size. */
import type { Gate } from "../../../shared/registry/index.js";
import { counted, formatPercent } from "../../../shared/text/index.js";
import { Z } from "../maths/index.js";
import type { HeldOutMetrics } from "../outcome.js";
import type { EmbeddingsRequest } from "../request.js";

/** Below this many held-out items, even the interval is not to be trusted. */
const FEWEST_TO_JUDGE = 100;

export interface Verdict {
  gates: Gate[];
  warnings: string[];
}

export const times = (lift: number): string => `${lift.toFixed(2)}×`;

export function judgeLift(
  now: HeldOutMetrics | undefined,
  current: (HeldOutMetrics & { version: string }) | undefined,
  { minLift, maxLiftDrop }: Pick<EmbeddingsRequest, "minLift" | "maxLiftDrop">,
): Verdict {
  if (!now) {
    const warning = `No item was held out, so nothing shows whether this version is as good as ${current?.version}.`;
    return { gates: [], warnings: current ? [warning] : [] };
  }
  const { heldOut, hitRate, popularityHitRate, lift } = now;
  const verdict: Verdict = { gates: [], warnings: [] };
  const isSmall = heldOut < FEWEST_TO_JUDGE;
  if (isSmall) verdict.warnings.push(`With only ${counted(heldOut, "held-out item")}, the hit rate is a rough guide.`);
  if (hitRate < popularityHitRate) {
    verdict.warnings.push(
      `Offering the most popular items finds more of the held-out ones (${formatPercent(popularityHitRate)}) than the vectors do (${formatPercent(hitRate)}). They still show which items are alike, but are no better at guessing what a group lacks.`,
    );
  }

  const add = (name: string, isMet: boolean, isSure: boolean, good: string, bad: string): void => {
    const unsure = `${bad} The sample is too small to be sure, so it is not refused.`;
    verdict.gates.push({ name, passed: isMet || !isSure, detail: isMet ? good : isSure ? bad : unsure });
    if (!isMet && !isSure) verdict.warnings.push(unsure);
  };
  const ours = `Its lift over popularity is ${times(lift)}`;
  if (minLift !== undefined) {
    add(
      "min-lift",
      lift >= minLift,
      !isSmall,
      `${ours}, and needs ${times(minLift)}.`,
      `${ours}, below the ${times(minLift)} of --min-lift.`,
    );
  }
  if (current) {
    const both = `${ours}, and that of ${current.version} was ${times(current.lift)}`;
    const isSure =
      !isSmall &&
      current.heldOut >= FEWEST_TO_JUDGE &&
      (liftFellClearly(now, current) || hitRateFellClearly(now, current, maxLiftDrop));
    const excess = `${both}: a drop of more than the ${formatPercent(maxLiftDrop, 0)} that --max-lift-drop allows.`;
    add("lift", lift >= current.lift * (1 - maxLiftDrop), isSure, `${both}.`, excess);
  }
  return verdict;
}

/** Both lifts are estimates. Were the current one taken as exact, one lucky sample would refuse its equals ever after. */
function liftFellClearly(now: HeldOutMetrics, before: HeldOutMetrics): boolean {
  const margins = [now, before].map(({ lift, liftInterval }) => Math.log(liftInterval[1] / lift));
  return Math.log(before.lift / now.lift) > Math.hypot(...margins);
}

/** In a large, flat catalog popularity scores next to no hits, and leaves the lift vague however many are held out. */
function hitRateFellClearly(now: HeldOutMetrics, before: HeldOutMetrics, share: number): boolean {
  const errors = [now, before].map(({ hitRate, heldOut }) => Math.sqrt((hitRate * (1 - hitRate)) / heldOut));
  return before.hitRate * (1 - share) - now.hitRate > Z * Math.hypot(...errors);
}
