import { flacFrames } from "./flac-frames.js";
import { type AudioFile, bytesBetween, FULL_SCALE, type Recording, undecodable } from "./types.js";

const INFO_BYTES = 42;
/** Room for the largest frame there can be, and for a tag with a picture after the last. */
const LONGEST_FRAME = 4 * 2 ** 20;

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
  let decoded = 0;

  async function* mix(first: number, end: number): AsyncGenerator<Float32Array> {
    const { FLACDecoder } = await import("@wasm-audio-decoders/flac");
    const decoder = new FLACDecoder();
    await decoder.ready;
    const room = new Float32Array(2 ** 16);
    try {
      // Frames may leave their rate and depth to the stream's first block, which is given here as its last too.
      await decoder.decodeFrames([Buffer.from(info).fill(0x80, 4, 5)]);
      for await (const frame of flacFrames(bytesBetween(file, start, file.size), LONGEST_FRAME)) {
        const block = frame && (await decoder.decodeFrames([frame]).catch(() => undefined));
        if (!block || block.errors.length > 0 || block.channelData.length !== channels || block.bitDepth !== bits) {
          throw undecodable(file, `is damaged after ${(decoded / rate).toFixed(1)} s`);
        }
        decoded += block.samplesDecoded;
        const sums = room.subarray(0, block.samplesDecoded).fill(0);
        for (const samples of block.channelData.slice(first, end)) addChannel(sums, samples, bits, end - first);
        yield sums;
      }
    } finally {
      decoder.free();
    }
  }
  const flaw: Recording["flaw"] = () => {
    if (length === undefined || decoded === length) return undefined;
    return decoded < length ? "truncated" : "wrong-length";
  };
  return { rate, channels, length, mix, flaw };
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
    sums[n] = (sums[n] as number) + Math.floor((samples[n] as number) * largest + 0.5) * scale;
  }
}
