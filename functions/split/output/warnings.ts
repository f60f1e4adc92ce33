import { quote, quoteAll } from "../../../shared/tables/index.js";
import { counted, formatNumber, formatPercent, someOf } from "../../../shared/text/index.js";
import { SPLITS, type Split } from "../encoders/encoder.js";
import type { SplitCounts } from "../outcome.js";
import { sharesOf } from "../plan/shares.js";
import type { SplitRequest } from "../request.js";
import { type Census, rowsIn } from "./census.js";
import { FILES } from "./names.js";
import type { Spread } from "./overlaps.js";

export interface Findings {
  request: SplitRequest;
  counts: SplitCounts;
  /** How many rows came with their split, how many did not, and how many were lost. */
  given: number;
  drawn: number;
  lost: number;
  groups: Census;
  contents: Census;
  labels: Spread[];
  strays: string[];
}

const list = (items: string[]): string => new Intl.ListFormat("en-GB").format(items);

/** As in `"a" (train) and "b" (test)`. */
export function membersOf({ ids }: Spread): string {
  return list(SPLITS.flatMap((split) => (ids[split] === undefined ? [] : `${quote(ids[split])} (${split})`)));
}

export function warningsOf(findings: Findings): string[] {
  const { counts, lost, groups, contents, strays } = findings;
  const [identical] = contents.examples;
  const divided = groups.examples.slice(0, 5).map(({ key }) => key);
  return [
    strays.length > 0 &&
      `The splits' folders hold ${counted(strays.length, "TFRecord file")} that this run did not write: ${someOf(strays, 3)}. Training would read them too, with any stale or test records in them, so move them away.`,
    identical &&
      `Identical content is in more than one split (${counted(contents.crossing, "case")}), such as ${membersOf(identical)}. Scores will look better than they are. Remove the copies that ${FILES.identical} lists, or give them one group.`,
    groups.crossing > 0 &&
      `The given splits divide ${counted(groups.crossing, "group")}, such as ${quoteAll(divided)}, and were kept as given. To keep each group in one split, add --split-column none.`,
    lost > 0 &&
      `${formatNumber(lost)} of ${counted(counts.rows, "row")} could not be used. ${FILES.dropped} gives the reasons.`,
    ...SPLITS.map((split) => emptySplit(split, findings)),
    untrainedLabels(findings),
  ].filter((warning) => typeof warning === "string");
}

function emptySplit(split: Split, { request, counts, drawn, groups }: Findings): string | false {
  const share = sharesOf(request)[split];
  if (share === 0 || counts[split] > 0) return false;
  const empty = `The ${split} split is empty`;
  if (drawn === 0) return `${empty}, as no usable row was given it. To draw new splits, add --split-column none.`;
  const units = groups.keys > 0 ? counted(groups.keys, "group") : counted(counts.used, "row");
  if (request.exactShares) return `${empty}: there ${units.startsWith("1 ") ? "is" : "are"} only ${units} to deal.`;
  return `${empty}, though its share is ${formatPercent(share)}: among ${units}, the hash chose none for it. Add --exact-shares, or try another --split-seed.`;
}

function untrainedLabels({ labels, counts }: Findings): string | false {
  // Labels that are mostly each row's own are values to regress on, and no classes.
  if (counts.train === 0 || labels.filter((label) => rowsIn(label) === 1).length > labels.length / 2) return false;
  const absent = labels.filter(({ rows }) => rows.train === 0).map(({ key }) => quote(key));
  return absent.length > 0 && `The train split lacks ${counted(absent.length, "label")}: ${someOf(absent)}.`;
}
