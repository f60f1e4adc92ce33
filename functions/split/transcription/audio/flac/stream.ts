import { Damaged, Incomplete } from "./bits.js";
import type { Frame, FrameDecoder, StreamFormat } from "./frame.js";

/** The first letters of the tags that some programs append: TAG, ID3 and APETAGEX. */
const TAG_STARTS = [0x54, 0x49, 0x41];
const FRAME_START = 0xff;

/**
 * Decodes frames until the bytes end, even within one, or the audio does. Throws Damaged for a bad or missing frame,
 * since passing over it would put all later audio out of step with its notes.
 */
export class FrameStream {
  /** In samples a channel. */
  decoded = 0;
  endsWithinFrame = false;
  private start = 0;
  private held = 0;
  private expected: number | undefined;
  private over = false;

  constructor(
    private readonly format: StreamFormat,
    private readonly length: number | undefined,
  ) {}

  async *frames(bytes: AsyncIterable<Buffer>, decoder: FrameDecoder): AsyncGenerator<Frame> {
    const { input } = decoder;
    let wanted = 0;
    for await (const chunk of bytes) {
      for (let used = 0; used < chunk.length && !this.over; ) {
        const copied = chunk.copy(input, this.held, used);
        this.held += copied;
        used += copied;
        if (this.held < wanted) continue;
        for (let frame = this.next(decoder); frame; frame = this.next(decoder)) yield frame;
        input.copyWithin(0, this.start, this.held);
        this.held -= this.start;
        this.start = 0;
        if (this.held === input.length && !this.over) throw new Damaged();
        // A long frame is tried again only with twice the bytes, so small pieces cannot make the work quadratic.
        wanted = Math.min(2 * this.held, input.length);
      }
    }
    for (let frame = this.next(decoder); frame; frame = this.next(decoder)) yield frame;
    this.endsWithinFrame = !this.over && this.start < this.held;
  }

  /** Undefined when the bytes at hand hold no more. */
  private next(decoder: FrameDecoder): Frame | undefined {
    const rest = decoder.input.subarray(this.start, this.held);
    const first = rest[0] ?? FRAME_START;
    const mayEnd = this.length === undefined ? TAG_STARTS.includes(first) : this.decoded >= this.length;
    this.over = mayEnd && first !== FRAME_START;
    if (this.over) return undefined;
    try {
      const frame = decoder.decode(rest, this.format);
      if (frame.number !== (this.expected ?? frame.number)) throw new Damaged();
      this.expected = frame.nextNumber;
      this.start += frame.byteLength;
      this.decoded += frame.channels[0]?.length ?? 0;
      return frame;
    } catch (error) {
      if (error instanceof Incomplete) return undefined;
      throw error;
    }
  }
}
