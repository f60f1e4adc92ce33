import { type FrameDecoder, openFrameDecoder } from "./flac-decoder.js";
import { flacFrames } from "./flac-frames.js";
import { type AudioFile, bytesBetween, FULL_SCALE, type Recording, ROUNDER, undecodable } from "./types.js";

const INFO_BYTES = 42;
/** Room for the largest frame there can be, and for a tag with a picture after the last. */
const LONGEST_FRAME = 4 * 2 ** 20;

/** The last to finish without a fault. Each new one has 16 MB of memory to fill and to collect. */
let idle: { format: Buffer; decode: FrameDecoder } | undefined;

export async function openFlac(file: AudioFile, origin: number): Promise<Recording> {
  const info = await file.read(origin, INFO_BYTES);
  if (info.length < INFO_BYTES || (info.readUInt8(4) & 0x7f) !== 0) {
    throw undecodable(file, "is a FLAC file whose header is damaged or cut short");
  }
  const rate = info.readUInt32BE(18) >>> 12;
  const channels = ((info.readUInt8(20) >> 1) & 7) + 1;
  const bits = ((info.readUInt16BE(20) >> 4) & 31) + 1;
  const length = info.readUIntBE(21, 5) % 2 ** 36 || undefined;
  const start = await afterMetadata(file, origin + 4);
  const format = formatOf(info);
  let decoded = 0;

  async function* mix(first: number, end: number): AsyncGenerator<Float32Array> {
    const reused = idle?.format.equals(format) ? idle.decode : undefined;
    idle = undefined;
    const decode = reused ?? (await openFrameDecoder(format));
    const room = new Float32Array(2 ** 16);
    for await (const frame of flacFrames(bytesBetween(file, start, file.size), LONGEST_FRAME)) {
      const block = frame && decode(frame);
      if (block?.channels.length !== channels || block.bits !== bits) {
        throw undecodable(file, `is damaged after ${(decoded / rate).toFixed(1)} s`);
      }
      const sums = room.subarray(0, block.channels[0]?.length).fill(0);
      decoded += sums.length;
      for (const samples of block.channels.slice(first, end)) addChannel(sums, samples, bits, end - first);
      yield sums;
    }
    idle = { format, decode };
  }
  const flaw: Recording["flaw"] = () => {
    if (length === undefined || decoded === length) return undefined;
    return decoded < length ? "truncated" : "wrong-length";
  };
  return { rate, channels, length, mix, flaw };
}

/** The stream's first block, marked as its last too, without what is particular to the file: sizes, length and MD5. */
function formatOf(info: Buffer): Buffer {
  return Buffer.from(info)
    .fill(0x80, 4, 5)
    .fill(0, 12, 18)
    .fill(info.readUInt8(21) & 0xf0, 21, 22)
    .fill(0, 22);
}

async function afterMetadata(file: AudioFile, firstBlock: number): Promise<number> {
  for (let position = firstBlock; ; ) {
    const head = await file.read(position, 4);
    if (head.length < 4) throw undecodable(file, "is a FLAC file that ends before its audio begins");
    position += 4 + head.readUIntBE(1, 3);
    if (head.readUInt8(0) & 0x80) return position;
  }
}

/** The decoder divides by the largest sample. Going back to whole numbers makes a FLAC give just what its WAV would. */
function addChannel(sums: Float32Array, samples: Float32Array, bits: number, channels: number): void {
  const largest = 2 ** (bits - 1) - 1;
  const scale = FULL_SCALE / (largest + 1) / channels;
  for (let n = 0; n < sums.length; n++) {
    sums[n] = (sums[n] as number) + ((samples[n] as number) * largest + ROUNDER - ROUNDER) * scale;
  }
}
