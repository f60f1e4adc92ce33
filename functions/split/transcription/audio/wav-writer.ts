import { SAMPLE_RATE } from "../grid.js";
import type { Pcm } from "./pcm.js";
import { FULL_SCALE } from "./types.js";

export const WAV_HEADER_BYTES = 44;
/** Adding this and taking it away again rounds to a whole number, and is much faster than Math.round. */
const ROUNDER = 1.5 * 2 ** 52;

/** Builds a 22,050 Hz 16-bit mono WAV file. It rounds without dither, so that the same input gives the same bytes. */
export class WavWriter {
  length = 0;
  /** How many samples were beyond full scale, and are held at it. */
  clipped = 0;
  /** False once a sample has been infinite or not a number. */
  finite = true;
  silent = true;
  private bytes: Buffer = Buffer.alloc(0);

  /** Starts another file, over the bytes of the last. */
  begin(expectedLength: number): void {
    [this.length, this.clipped, this.finite, this.silent] = [0, 0, true, true];
    const size = WAV_HEADER_BYTES + 2 * expectedLength;
    if (size > this.bytes.length) this.bytes = Buffer.allocUnsafeSlow(size);
  }

  /** `converter` only makes it quicker. */
  write(samples: Float32Array, converter?: Pcm): void {
    const start = WAV_HEADER_BYTES + 2 * this.length;
    this.reserve(start + 2 * samples.length);
    const pcm = new Int16Array(this.bytes.buffer, start, samples.length);
    if (!converter?.round(samples, pcm)) this.roundAndClip(pcm, samples);
    this.silent &&= pcm.every((sample) => sample === 0);
    this.length += samples.length;
  }

  finish(): Buffer {
    const wav = this.bytes.subarray(0, WAV_HEADER_BYTES + 2 * this.length);
    headerFor(this.length).copy(wav);
    return wav;
  }

  private roundAndClip(pcm: Int16Array, samples: Float32Array): void {
    for (let n = 0; n < samples.length; n++) {
      const sample = (samples[n] as number) + ROUNDER - ROUNDER;
      pcm[n] = sample;
      if (sample === pcm[n]) continue;
      if (!Number.isFinite(sample)) this.finite = false;
      if (sample !== FULL_SCALE) this.clipped++;
      pcm[n] = sample > 0 ? FULL_SCALE - 1 : -FULL_SCALE;
    }
  }

  private reserve(size: number): void {
    if (size <= this.bytes.length) return;
    const larger = Buffer.allocUnsafeSlow(Math.max(size, 2 * this.bytes.length));
    this.bytes.copy(larger);
    this.bytes = larger;
  }
}

function headerFor(length: number): Buffer {
  const header = Buffer.from("RIFF....WAVEfmt ....................data....", "latin1");
  const [pcm, channels, width] = [1, 1, 2];
  header.writeUInt32LE(WAV_HEADER_BYTES - 8 + width * length, 4);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(pcm, 20);
  header.writeUInt16LE(channels, 22);
  header.writeUInt32LE(SAMPLE_RATE, 24);
  header.writeUInt32LE(SAMPLE_RATE * width, 28);
  header.writeUInt16LE(width, 32);
  header.writeUInt16LE(8 * width, 34);
  header.writeUInt32LE(width * length, 40);
  return header;
}
