import { z } from "zod";
import { objectSource } from "../../../shared/archives/index.js";
import type { InputError } from "../../../shared/errors/index.js";
import type { ObjectReader } from "../../../shared/ports/objects.js";
import { defineTask } from "../../../shared/runs/tasks.js";
import { type Damage, damagedRecord, FrameCutter, readFrames } from "../../../shared/tfrecord/index.js";
import { type Piece, piece } from "../inputs/pieces.js";
import { MAX_CLOUD_RECORD_BYTES } from "../limits.js";
import { shuffleRequest } from "../request.js";
import { deflaterAt } from "../shards/deflate.js";
import { spill } from "../sorting/spill.js";
import { Spiller } from "../sorting/spiller.js";

/** A task counts every damaged place, and describes this many. */
export const DAMAGE_LISTED = 100;

export const fileDamage = z.object({
  uri: z.string(),
  record: z.int(),
  offset: z.int(),
  kind: z.enum(["corrupt", "truncated"]),
  detail: z.string(),
});
export type FileDamage = z.infer<typeof fileDamage>;

const scattered = z.object({
  spills: z.array(spill),
  tally: z.string(),
  records: z.int(),
  bytes: z.int(),
  damaged: z.object({ corrupt: z.int(), truncated: z.int() }),
  /** In a stretch, records are numbered from its start. */
  damage: z.array(fileDamage),
  /** `overran` means that a record ran past the stretch's end, so the next stretch began inside that record. */
  stretch: z.object({ uri: z.string(), overran: z.boolean() }).optional(),
});
export type Scattered = z.infer<typeof scattered>;

export function damageError(damage: FileDamage): InputError {
  const fix =
    damage.offset === 0
      ? "If this is no TFRecord file, narrow the pattern. If it is, copy or make it again, or add --skip-corrupt."
      : "Copy or make the file again, or add --skip-corrupt to leave out what is damaged.";
  return damagedRecord(damage.uri, damage, fix);
}

function framesOf(
  objects: ObjectReader,
  { uri, stretch }: Piece,
  cutter: FrameCutter,
  onDamage: (damage: Damage) => void,
): AsyncIterable<Buffer[]> {
  if (!stretch) return readFrames(objectSource(objects, uri), { cutter, onDamage });
  const bytes = (): AsyncIterable<Buffer> => objects.stream(uri, { start: stretch.start, end: stretch.size });
  return readFrames({ name: uri, bytes }, { cutter, onDamage, compression: "none" });
}

/** Reads and verifies its share of the input, and leaves it as sorted spills. */
export const scatter = defineTask({
  name: "shuffle-scatter",
  title: "Reading records",
  memoryMiB: 1024,
  timeoutSeconds: 540,
  reads: ["sourceFiles"],
  writes: ["scratch"],
  uses: [],
  request: shuffleRequest,
  unit: "pieces",
  itemsPerTask: 1,
  setup: z.null(),
  item: z.array(piece),
  output: scattered,

  async run({ items: [pieces = []], tick }, run, { objects, settings }) {
    const { compressionLevel, skipCorrupt } = run.request;
    const maxRecordBytes = settings.stack ? MAX_CLOUD_RECORD_BYTES : undefined;
    const spiller = new Spiller(run, await deflaterAt(compressionLevel));
    const found: Pick<Scattered, "damaged" | "damage" | "stretch"> = {
      damaged: { corrupt: 0, truncated: 0 },
      damage: [],
    };
    for (const one of pieces) {
      const { uri, stretch } = one;
      const onDamage = (damage: Damage): void => {
        // Only the stretches before this one can tell whether it began at a record, and at which.
        if (!skipCorrupt && !stretch?.start) throw damageError({ uri, ...damage });
        found.damaged[damage.kind]++;
        if (found.damage.length < DAMAGE_LISTED) found.damage.push({ uri, ...damage });
      };
      const cutter = new FrameCutter({ record: 1, offset: stretch?.start ?? 0 }, stretch?.stop, maxRecordBytes);
      for await (const frames of framesOf(objects, one, cutter, onDamage)) await spiller.add(frames);
      if (stretch) {
        // A record that the file's end cuts short may reach past this stretch too.
        const cutShort = cutter.end() !== undefined && stretch.stop < stretch.size;
        found.stretch = { uri, overran: cutShort || cutter.position.offset > stretch.stop };
      }
    }
    await spiller.finish();
    tick();
    const { spills, records, bytes } = spiller;
    return { spills, records, bytes, tally: await spiller.tally.save(run), ...found };
  },
});
