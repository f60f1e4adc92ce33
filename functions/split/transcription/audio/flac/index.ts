/**
 * FLAC is decoded here rather than by a library. The WebAssembly builds of libFLAC take longer to decode a mono track
 * than librosa takes to decode, resample and write it, and the one that streams passes over damage in silence.
 */
import { type AudioFile, bytesBetween, FULL_SCALE, type Recording, undecodable } from "../types.js";
import { Damaged } from "./bits.js";
import { type Frame, FrameDecoder } from "./frame.js";
import { readFrames } from "./stream.js";

export interface FlacRecording extends Recording {
  frames(decoder: FrameDecoder): AsyncIterable<Frame>;
}

const INFO_BYTES = 42;
/** The first letters of the tags that some programs append: TAG, ID3 and APETAGEX. A frame starts with 0xff. */
const TAG_STARTS = [0x54, 0x49, 0x41];

/** The last to finish, so that one memory serves every track. */
let idle: FrameDecoder | undefined;

export async function openFlac(file: AudioFile, origin: number): Promise<FlacRecording> {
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

  const isOver = ([first = 0]: Uint8Array): boolean =>
    length === undefined ? TAG_STARTS.includes(first) : decoded >= length && first !== 0xff;
  async function* frames(decoder: FrameDecoder): AsyncGenerator<Frame> {
    try {
      for await (const frame of readFrames(bytesBetween(file, start, file.size), decoder, { channels, bits }, isOver)) {
        decoded += frame.channels[0]?.length ?? 0;
        yield frame;
      }
    } catch (error) {
      throw error instanceof Damaged ? undecodable(file, `is damaged after ${(decoded / rate).toFixed(1)} s`) : error;
    }
  }
  async function* mix(first: number, end: number): AsyncGenerator<Float32Array> {
    const reused = idle;
    idle = undefined;
    const decoder = reused ?? (await FrameDecoder.open());
    const scale = FULL_SCALE / 2 ** (bits - 1) / (end - first);
    for await (const frame of frames(decoder)) yield decoder.mix(frame.channels.slice(first, end), scale);
    idle = decoder;
  }
  const flaw: Recording["flaw"] = () => {
    if (length === undefined || decoded === length) return undefined;
    return decoded < length ? "truncated" : "wrong-length";
  };
  return { rate, channels, length, frames, mix, flaw };
}

async function afterMetadata(file: AudioFile, firstBlock: number): Promise<number> {
  for (let position = firstBlock; ; ) {
    const head = await file.read(position, 4);
    if (head.length < 4) throw undecodable(file, "is a FLAC file that ends before its audio begins");
    position += 4 + head.readUIntBE(1, 3);
    if (head.readUInt8(0) & 0x80) return position;
  }
}
