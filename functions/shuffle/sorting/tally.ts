/** How the records lie among the buckets. Keys are not always spread evenly: part of a shuffled set has only some. */
import { randomUUID } from "node:crypto";
import { join } from "../../../shared/locations/index.js";
import type { Run } from "../../../shared/runs/run.js";
import { BUCKETS } from "./entry.js";
import type { Span } from "./spill.js";

export interface Range extends Span {
  records: number;
  weight: number;
}

const locationOf = (run: Run, name: string): string => join(run.scratch, "tallies", name);

/** Every copy of a record counts, so a tally is the same however the records were shared among files and spills. */
export class Tally {
  private readonly records = new Float64Array(BUCKETS);
  /** The bytes of their entries. */
  private readonly weights = new Float64Array(BUCKETS);
  weight = 0;

  add(bucket: number, weight: number, records = 1): void {
    this.records[bucket] = (this.records[bucket] ?? 0) + records;
    this.weights[bucket] = (this.weights[bucket] ?? 0) + weight;
    this.weight += weight;
  }

  /** Stores a row of three doubles for each bucket that has records, and gives the object's name. */
  async save(run: Run): Promise<string> {
    const rows: number[] = [];
    this.weights.forEach((weight, bucket) => {
      if (weight > 0) rows.push(bucket, weight, this.records[bucket] ?? 0);
    });
    const name = randomUUID();
    await run.context.objects.write(locationOf(run, name), new Uint8Array(Float64Array.from(rows).buffer));
    return name;
  }

  async addSaved(run: Run, name: string): Promise<void> {
    const rows = new Float64Array(Uint8Array.from(await run.context.objects.read(locationOf(run, name))).buffer);
    for (let at = 0; at < rows.length; at += 3) this.add(rows[at] ?? 0, rows[at + 1] ?? 0, rows[at + 2]);
  }

  /** Runs of buckets, none empty, each ending with the bucket that brings it up to `target`. */
  ranges(target: number): Range[] {
    const ranges: Range[] = [];
    this.weights.forEach((weight, bucket) => {
      if (weight === 0) return;
      let range = ranges.at(-1);
      if (!range || range.weight >= target) {
        range = { from: bucket, to: bucket, records: 0, weight: 0 };
        ranges.push(range);
      }
      range.to = bucket + 1;
      range.records += this.records[bucket] ?? 0;
      range.weight += weight;
    });
    return ranges;
  }
}
