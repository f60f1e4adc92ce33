import type { Command } from "commander";
import { ClassTally, classTable, type InspectedFile, type InspectOptions, inspect } from "../../local/inspect.js";
import { alignColumns, counted, formatBytes, formatNumber } from "../../shared/text/index.js";
import { type BytesPreview, describeDamage, type FeaturePreview } from "../../shared/tfrecord/index.js";
import { toNumber, withExamples } from "../flags.js";
import { EXIT, JsonArrayPrinter, nearby, print, printable, say } from "../output.js";

const DAMAGE_SHOWN = 5;

export function addInspectCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("inspect")
    .description("Count, verify and print TFRecords")
    .argument("<FILE...>", "Files, folders, patterns or NAME@SHARDS. Plain, gzip and zlib are told apart by content.")
    .option("--show <N>", "How many records to print. (default: 1)", toNumber)
    .option("--skip <N>", "How many records to pass over before those.", toNumber)
    .option("--full", "Print long values whole.")
    .option("--json", "Print the result as JSON.");
  withExamples(command, [
    "trainyard inspect examples.tfrecord.gz",
    'trainyard inspect "shuffled/training-*" --show 0',
    "trainyard inspect examples.tfrecord@16.gz --skip 100 --show 3 --json",
  ]).action((patterns: string[], flags: InspectOptions & { json?: boolean }) => report(patterns, { ...flags, signal }));
}

async function report(patterns: string[], { json, ...options }: InspectOptions & { json?: boolean }): Promise<void> {
  const array = new JsonArrayPrinter();
  const classes = new ClassTally();
  const total = { files: 0, records: 0, damaged: 0 };
  for await (const inspected of inspect(patterns, options)) {
    total.files++;
    total.records += inspected.records;
    total.damaged += inspected.damaged;
    classes.addAll(inspected);
    if (json) array.add(inspected);
    else
      process.stdout.write(
        printable(
          describeFile(inspected)
            .map((line) => `${line}\n`)
            .join(""),
        ),
      );
    for (const damage of inspected.damage.slice(0, DAMAGE_SHOWN)) say(describeDamage(nearby(inspected.file), damage));
  }
  const verdict = total.damaged > 0 ? `Damaged in ${counted(total.damaged, "place")}.` : "Every checksum is right.";
  if (json) array.end();
  else {
    process.stdout.write("\n");
    print(classTable(classes.toJSON(), total.records), [
      `${counted(total.records, "record")} in ${counted(total.files, "file")}. ${verdict}`,
    ]);
  }
  if (total.damaged > 0) process.exitCode = EXIT.badInput;
}

function describeFile({
  file,
  compression,
  bytes,
  records,
  uncompressedBytes,
  damaged,
  shown,
}: InspectedFile): string[] {
  const size =
    compression === "none" ? "not compressed" : `${compression}, ${formatBytes(uncompressedBytes)} uncompressed`;
  const damage = damaged > 0 ? `, damaged in ${counted(damaged, "place")}` : "";
  return [
    `${nearby(file)}: ${counted(records, "record")}, ${formatBytes(bytes)} (${size})${damage}`,
    ...shown.flatMap(describeRecord).map((line) => `  ${line}`),
  ];
}

function describeRecord({
  record,
  kind,
  size,
  features = {},
  featureLists = {},
  bytes,
}: InspectedFile["shown"][number]): string[] {
  const row = (name: string, { type, count, values }: FeaturePreview): string[] => [
    name,
    count === 1 ? type : `${type} x ${formatNumber(count)}`,
    [
      ...values.map((one) => (typeof one === "object" ? describeBytes(one) : one)),
      ...(count > values.length ? ["..."] : []),
    ].join(", "),
  ];
  const rows = [
    ...Object.entries(features).map(([name, feature]) => row(name, feature)),
    ...Object.entries(featureLists).flatMap(([name, { count, steps }]) => [
      ...steps.map((step, index) => row(`${name}[${index}]`, step)),
      ...(count > steps.length || count === 0 ? [[name, counted(count, "step"), "in all"]] : []),
    ]),
  ];
  const lines = bytes ? [describeBytes(bytes)] : alignColumns(rows, 3);
  return [
    `Record ${formatNumber(record)}: ${kind === "other" ? "not an Example" : kind}, ${counted(size, "byte")}`,
    ...lines.map((line) => `  ${line}`),
  ];
}

function describeBytes(value: BytesPreview): string {
  const start = "text" in value ? Buffer.from(value.text) : Buffer.from(value.base64, "base64");
  const shown = "text" in value ? JSON.stringify(value.text) : `0x${start.toString("hex")}`;
  return start.length < value.size ? `${shown}... (${counted(value.size, "byte")})` : shown;
}
