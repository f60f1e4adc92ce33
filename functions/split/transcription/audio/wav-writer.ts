import { SAMPLE_RATE } from "../grid.js";
import { FULL_SCALE } from "./types.js";

export const WAV_HEADER_BYTES = 44;

/** Builds a 22,050 Hz 16-bit mono WAV file. It rounds without dither, so that the same input gives the same bytes. */
export class WavWriter {
  length = 0;
  /** How many samples were beyond full scale, and are held at it. */
  clipped = 0;
  /** False once a sample has been infinite or not a number. */
  finite = true;
  silent = true;
  private bytes: Buffer;

  constructor(expectedLength: number) {
    this.bytes = Buffer.allocUnsafeSlow(WAV_HEADER_BYTES + 2 * expectedLength);
  }

  write(samples: Float32Array): void {
    const start = WAV_HEADER_BYTES + 2 * this.length;
    this.reserve(start + 2 * samples.length);
    const view = new DataView(this.bytes.buffer, start);
    let bits = 0;
    for (let n = 0; n < samples.length; n++) {
      let sample = Math.floor((samples[n] as number) + 0.5);
      if (!(sample >= -FULL_SCALE && sample < FULL_SCALE)) {
        if (!Number.isFinite(sample)) this.finite = false;
        if (sample !== FULL_SCALE) this.clipped++;
        sample = sample > 0 ? FULL_SCALE - 1 : -FULL_SCALE;
      }
      bits |= sample;
      view.setInt16(2 * n, sample, true);
    }
    if (bits !== 0) this.silent = false;
    this.length += samples.length;
  }

  finish(): Buffer {
    const wav = this.bytes.subarray(0, WAV_HEADER_BYTES + 2 * this.length);
    wavHeader({ rate: SAMPLE_RATE, channels: 1, bits: 16 }, this.length).copy(wav);
    return wav;
  }

  private reserve(size: number): void {
    if (size <= this.bytes.length) return;
    const larger = Buffer.allocUnsafeSlow(Math.max(size, 2 * this.bytes.length));
    this.bytes.copy(larger);
    this.bytes = larger;
  }
}

export function wavHeader(
  { rate, channels, bits }: Record<"rate" | "channels" | "bits", number>,
  length: number,
): Buffer {
  const header = Buffer.from("RIFF....WAVEfmt ....................data....", "latin1");
  const stride = (channels * bits) / 8;
  header.writeUInt32LE(WAV_HEADER_BYTES - 8 + stride * length, 4);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(1, 20);
  header.writeUInt16LE(channels, 22);
  header.writeUInt32LE(rate, 24);
  header.writeUInt32LE(rate * stride, 28);
  header.writeUInt16LE(stride, 32);
  header.writeUInt16LE(bits, 34);
  header.writeUInt32LE(stride * length, 40);
  return header;
}
