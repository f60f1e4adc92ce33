import { quote, quoteAll } from "../../../shared/tables/index.js";
import { compareText, counted, formatNumber, formatPercent, someOf } from "../../../shared/text/index.js";
import { SPLITS, type Split } from "../encoders/encoder.js";
import { FILES } from "../files.js";
import type { SplitCounts } from "../outcome.js";
import { sharesOf } from "../plan/shares.js";
import type { SplitRequest } from "../request.js";
import { type Census, rowsIn } from "./census.js";
import type { LeftOut } from "./left-out.js";
import type { Spread } from "./overlaps.js";

export interface Findings {
  request: SplitRequest;
  counts: SplitCounts;
  /** How many rows came with their split, and how many did not. */
  given: number;
  drawn: number;
  leftOut: LeftOut;
  groups: Census;
  contents: Census;
  labels: Spread[];
  strays: string[];
}

const FAR_FROM_SHARE = 0.2;

const list = (items: string[]): string => new Intl.ListFormat("en-GB").format(items);

/** As in `"a" (train) and "b" (test)`. */
export function membersOf({ ids }: Spread): string {
  return list(SPLITS.flatMap((split) => (ids[split] === undefined ? [] : `${quote(ids[split])} (${split})`)));
}

export function warningsOf(findings: Findings): string[] {
  const { groups, contents, strays } = findings;
  const [identical] = contents.examples;
  const divided = groups.examples.slice(0, 5).map(({ key }) => key);
  return [
    strays.length > 0 &&
      `The splits' folders hold ${counted(strays.length, "TFRecord file")} that this run did not write: ${someOf(strays, 3)}. Training would read them too, with any stale or test records in them, so move them away.`,
    identical &&
      `Identical content is in more than one split (${counted(contents.crossing, "case")}), such as ${membersOf(identical)}. Scores will look better than they are. Remove the copies that ${FILES.identical} lists, or give them one group.`,
    groups.crossing > 0 &&
      `The given splits divide ${counted(groups.crossing, "group")}, such as ${quoteAll(divided)}, and were kept as given. To keep each group in one split, add --split-column none.`,
    losses(findings),
    ...SPLITS.map((split) => emptySplit(split, findings)),
    swollenSplit(findings),
    untrainedLabels(findings),
  ].filter((warning) => typeof warning === "string");
}

/** Says where the loss fell, since a small one can still take a whole label, or most of a split. */
function losses({ counts, leftOut, labels }: Findings): string | false {
  const { lost, lostFrom, lostLabels } = leftOut;
  const written = new Set(labels.map(({ key }) => key));
  const gone = areClasses(labels) ? [...lostLabels].filter((label) => !written.has(label)).sort(compareText) : [];
  const halved = SPLITS.filter((split) => lostFrom[split] > counts[split]);
  const among = [
    ...halved.map((split) => `${counts[split] > 0 ? "most" : "all"} of the ${split} split`),
    ...(gone.length > 0 ? [`every row of ${counted(gone.length, "label")} (${someOf(gone.map(quote))})`] : []),
  ];
  const loss = `${formatNumber(lost)} of ${counted(counts.rows, "row")} (${formatPercent(lost / counts.rows)}) could not be used`;
  return (
    lost > 0 && `${loss}${among.length > 0 ? `, including ${list(among)}` : ""}. ${FILES.dropped} gives the reasons.`
  );
}

/** One large group, such as all the rows marked NA, can take most of the data out of training. */
function swollenSplit({ request, counts, given, groups }: Findings): string | false {
  const shares = sharesOf(request);
  const split = SPLITS.find((one) => one !== "train" && counts[one] / counts.used > shares[one] + FAR_FROM_SHARE);
  const [largest] = groups.largest.filter(({ rows }) => split && rows[split] > 1);
  if (given > 0 || !split || !largest) return false;
  const size = `${formatPercent(counts[split] / counts.used)} of the records, though its share is ${formatPercent(shares[split])}`;
  const fix = request.exactShares ? "" : " Add --exact-shares, or try another --split-seed.";
  return `The ${split} split has ${size}. Its largest group, ${quote(largest.key)}, has ${counted(rowsIn(largest), "row")}.${fix}`;
}

function emptySplit(split: Split, { request, counts, drawn, groups, leftOut }: Findings): string | false {
  const share = sharesOf(request)[split];
  if (share === 0 || counts[split] > 0 || leftOut.lostFrom[split] > 0) return false;
  const empty = `The ${split} split is empty`;
  if (drawn === 0) return `${empty}, as no usable row was given it. To draw new splits, add --split-column none.`;
  const units = groups.keys > 0 ? counted(groups.keys, "group") : counted(counts.used, "row");
  if (request.exactShares) return `${empty}: there ${units.startsWith("1 ") ? "is" : "are"} only ${units} to deal.`;
  return `${empty}, though its share is ${formatPercent(share)}: among ${units}, the hash chose none for it. Add --exact-shares, or try another --split-seed.`;
}

/** Labels that are mostly each row's own are values to regress on. */
function areClasses(labels: Spread[]): boolean {
  return labels.length > 0 && labels.filter((label) => rowsIn(label) === 1).length <= labels.length / 2;
}

function untrainedLabels({ labels, counts }: Findings): string | false {
  if (counts.train === 0 || !areClasses(labels)) return false;
  const absent = labels.filter(({ rows }) => rows.train === 0).map(({ key }) => quote(key));
  return absent.length > 0 && `The train split lacks ${counted(absent.length, "label")}: ${someOf(absent)}.`;
}
