import type { Run } from "../../../shared/runs/run.js";
import { LIMITS } from "../limits.js";
import type { ShuffleRequest } from "../request.js";
import { DEFLATES_AT_ONCE, type Deflate } from "../shards/deflate.js";
import { bucketAt, fillHead, HEAD_BYTES, labelOf, pack, saltOf } from "./entry.js";
import { type Spill, writeSpill } from "./spill.js";
import { EntryTable } from "./table.js";
import { Tally } from "./tally.js";

/** Takes frames, and writes them out as sorted spills. Large ones are deflated as they come. */
export class Spiller {
  readonly spills: Spill[] = [];
  readonly tally = new Tally();
  records = 0;
  bytes = 0;
  private readonly table = new EntryTable(LIMITS.spillBytes + 2 * LIMITS.blockBytes);
  private readonly head = Buffer.alloc(HEAD_BYTES);
  private readonly packing: Array<{ head: Buffer; size: number; body: Promise<Buffer> }> = [];
  private packingBytes = 0;

  constructor(
    private readonly run: Run<ShuffleRequest>,
    private readonly deflate: Deflate,
  ) {}

  async add(frames: readonly Buffer[]): Promise<void> {
    const salt = saltOf(this.run.request.seed);
    for (const frame of frames) {
      this.records++;
      this.bytes += frame.length;
      if (frame.length < LIMITS.largeRecordBytes) this.enter(fillHead(this.head, frame, salt), frame);
      else this.startPacking(fillHead(Buffer.alloc(HEAD_BYTES), frame, salt), frame);
      while (this.packingBytes > DEFLATES_AT_ONCE * LIMITS.blockBytes) await this.enterPacked();
      if (this.table.used >= LIMITS.spillBytes) await this.spill();
    }
  }

  async finish(): Promise<void> {
    while (this.packing.length > 0) await this.enterPacked();
    if (this.table.used > 0) await this.spill();
  }

  private enter(head: Buffer, body: Buffer): void {
    this.table.add(head, body);
    this.tally.add(bucketAt(head, 0), HEAD_BYTES + body.length);
  }

  private startPacking(head: Buffer, frame: Buffer): void {
    const known = this.table.addIfKnown(head);
    if (known !== undefined) {
      this.tally.add(bucketAt(head, 0), known);
      return;
    }
    const label = labelOf(frame);
    const body = this.deflate(frame).then((deflated) => pack(head, label, deflated));
    // If the task fails first, nothing will await it.
    body.catch(() => {});
    // A deflate under way holds a quarter of a megabyte, however small its input.
    const size = Math.max(frame.length, LIMITS.blockBytes / 4);
    this.packing.push({ head, size, body });
    this.packingBytes += size;
  }

  private async enterPacked(): Promise<void> {
    const oldest = this.packing.shift();
    if (!oldest) return;
    this.enter(oldest.head, await oldest.body);
    this.packingBytes -= oldest.size;
  }

  private async spill(): Promise<void> {
    this.spills.push(await writeSpill(this.run, this.table));
    this.table.clear();
  }
}
