import { Damaged, Incomplete } from "./bits.js";
import type { Frame, FrameDecoder, StreamFormat } from "./frame.js";

/**
 * Decodes frames until the bytes end, even within one, or until `isOver` says that what follows is no audio. Throws
 * Damaged for a bad or missing frame, since passing over it would put all later audio out of step with its notes.
 */
export async function* readFrames(
  bytes: AsyncIterable<Buffer>,
  decoder: FrameDecoder,
  format: StreamFormat,
  isOver: (rest: Uint8Array) => boolean,
): AsyncGenerator<Frame> {
  const { input } = decoder;
  let [held, wanted, over] = [0, 0, false];
  let expected: number | undefined;

  function* drain(): Generator<Frame> {
    let start = 0;
    try {
      for (;;) {
        const rest = input.subarray(start, held);
        over = rest.length > 0 && isOver(rest);
        if (over) return;
        const frame = decoder.decode(rest, format);
        if (frame.number !== (expected ?? frame.number)) throw new Damaged();
        expected = frame.nextNumber;
        start += frame.byteLength;
        yield frame;
      }
    } catch (error) {
      if (!(error instanceof Incomplete)) throw error;
    }
    input.copyWithin(0, start, held);
    held -= start;
    if (held === input.length) throw new Damaged();
    // A long frame is tried again only with twice the bytes, so small pieces cannot make the work quadratic.
    wanted = Math.min(2 * held, input.length);
  }

  for await (const chunk of bytes) {
    for (let used = 0; used < chunk.length && !over; ) {
      const copied = chunk.copy(input, held, used);
      [held, used] = [held + copied, used + copied];
      if (held >= wanted) yield* drain();
    }
  }
  if (!over) yield* drain();
}
