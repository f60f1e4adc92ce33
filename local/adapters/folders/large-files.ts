import { closeSync, openSync, readSync } from "node:fs";
import { open } from "node:fs/promises";
import { setImmediate } from "node:timers/promises";
import type { ByteRange, ObjectContent } from "../../../shared/ports/objects.js";

/** Reads block, since the kernel reads ahead anyway. This often, timers and signals are heard. */
const TURN_MS = 20;
const FLUSH_BYTES = 8e6;

/** Each chunk is a part of `room`, and is overwritten by the next. */
export async function* readThrough(path: string, room: Buffer, range?: ByteRange): AsyncGenerator<Buffer> {
  const { start = 0, end = Number.POSITIVE_INFINITY } = range ?? {};
  const file = openSync(path, "r");
  try {
    for (let position = start, turnMs = performance.now(); position < end; ) {
      const length = readSync(file, room, 0, Math.min(room.length, end - position), position);
      if (length === 0) return;
      position += length;
      yield room.subarray(0, length);
      if (performance.now() - turnMs < TURN_MS) continue;
      await setImmediate();
      turnMs = performance.now();
    }
  } finally {
    closeSync(file);
  }
}

/** Earlier pieces go to the disk while later ones are made, which leaves the last flush little to wait for. */
export async function writeAndFlush(path: string, content: ObjectContent): Promise<void> {
  const file = await open(path, "w");
  // The kernel reports a failed flush only once, so an early one's error must be kept.
  const failures: unknown[] = [];
  let flushing: Promise<void> | undefined;
  const flush = async (): Promise<void> => {
    await file.datasync().catch((error: unknown) => failures.push(error));
    flushing = undefined;
  };
  try {
    let unflushed = 0;
    for await (const piece of typeof content === "string" || content instanceof Uint8Array ? [content] : content) {
      await file.writeFile(piece);
      unflushed += piece.length;
      if (unflushed < FLUSH_BYTES || flushing) continue;
      unflushed = 0;
      flushing = flush();
    }
    await Promise.all([flushing, file.sync()]);
    if (failures.length > 0) throw failures[0];
  } finally {
    await file.close();
  }
}
