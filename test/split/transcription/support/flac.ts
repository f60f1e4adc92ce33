/** A small FLAC encoder that does as it is told, so that tests can reach every part of the format. */
import { createHash } from "node:crypto";
import { FrameDecoder } from "../../../../functions/split/transcription/audio/flac/frame.js";
import { openFlac } from "../../../../functions/split/transcription/audio/flac/index.js";

export interface Coding {
  /** Verbatim unless given. */
  predictor?: "constant" | { fixed: number } | { coefficients: number[]; shift: number };
  /** A Rice parameter for each partition, or the width of its plain numbers. */
  partitions?: Array<number | { escape: number }>;
  wasted?: number;
}

interface Options extends Coding {
  rate?: number;
  bits?: number;
  stereo?: "leftSide" | "sideRight" | "midSide";
  variable?: boolean;
  sized?: boolean;
}

const BLOCK = 256;
const FIXED = [[], [1], [2, -1], [3, -3, 1], [4, -6, 4, -1]];

const field = (value: number, width: number) =>
  width ? BigInt.asUintN(width, BigInt(value)).toString(2).padStart(width, "0") : "";
const fields = (values: number[], width: number) => values.map((value) => field(value, width)).join("");
const toBytes = (bits: string) =>
  Buffer.from((bits.match(/.{1,8}/g) ?? []).map((byte) => Number.parseInt(byte.padEnd(8, "0"), 2)));

function withCrc(bytes: Buffer, bits: number, polynomial: number) {
  let crc = 0;
  for (const byte of bytes) {
    for (let bit = 7; bit >= 0; bit--) {
      const feedback = ((crc >> (bits - 1)) ^ (byte >> bit)) & 1;
      crc = ((crc << 1) ^ (feedback * polynomial)) % 2 ** bits;
    }
  }
  return Buffer.concat([bytes, toBytes(field(crc, bits))]);
}

function subframe(given: number[], depth: number, { predictor, partitions = [14], wasted = 0 }: Coding) {
  const [samples, width] = [given.map((sample) => sample / 2 ** wasted), depth - wasted];
  const head = (type: number) => field(type, 7) + (wasted ? `1${field(1, wasted)}` : "0");
  if (!predictor) return head(1) + fields(samples, width);
  if (predictor === "constant") return head(0) + field(samples[0] ?? 0, width);
  const { coefficients, shift } =
    "fixed" in predictor ? { coefficients: FIXED[predictor.fixed] ?? [], shift: 0 } : predictor;
  const order = coefficients.length;
  const residuals = samples.map(
    (sample, n) =>
      sample - Math.floor(coefficients.reduce((sum, c, k) => sum + c * (samples[n - 1 - k] ?? 0), 0) / 2 ** shift),
  );
  const wide = partitions.some((one) => typeof one === "number" && one > 14) ? 1 : 0;
  const length = samples.length / partitions.length;
  const coded = partitions.map((one, index) => {
    const values = residuals.slice(index * length || order, (index + 1) * length);
    if (typeof one !== "number") return field(-1, 4 + wide) + field(one.escape, 5) + fields(values, one.escape);
    const folded = values.map((value) => (value < 0 ? -2 * value - 1 : 2 * value));
    return (
      field(one, 4 + wide) +
      folded.map((value) => `${"0".repeat(Math.floor(value / 2 ** one))}1${field(value, one)}`).join("")
    );
  });
  const own = "fixed" in predictor ? "" : field(14, 4) + field(shift, 5) + fields(coefficients, 15);
  const start = head(own ? 31 + order : 8 + order) + fields(samples.slice(0, order), width) + own;
  return start + field(wide, 2) + field(Math.log2(partitions.length), 4) + coded.join("");
}

/** Samples are whole numbers. The file comes in parts too, for a test to damage. */
export function flacParts(
  channels: number[][],
  { rate = 22_050, bits = 16, stereo, variable, sized = true, ...coding }: Options = {},
) {
  const [left = [], right = []] = channels;
  const info =
    fields([BLOCK, BLOCK, 0, 0, 0], 16) + field(rate, 20) + field(channels.length - 1, 3) + field(bits - 1, 5);
  const header = Buffer.concat([
    Buffer.from("fLaC\x80\0\0\x22", "latin1"),
    toBytes(info + field(sized ? left.length : 0, 36)),
    Buffer.alloc(16),
  ]);
  const side = left.map((sample, n) => sample - (right[n] ?? 0));
  const mid = left.map((sample, n) => Math.floor((sample + (right[n] ?? 0)) / 2));
  const pairs = { leftSide: [left, side], sideRight: [side, right], midSide: [mid, side] };
  const layout = stereo ? 8 + Object.keys(pairs).indexOf(stereo) : channels.length - 1;
  const frames = Array.from({ length: Math.ceil(left.length / BLOCK) }, (_, index) => {
    const start = index * BLOCK;
    const number = Buffer.from(String.fromCodePoint(variable ? start : index));
    const head = Buffer.from([
      0xff,
      variable ? 0xf9 : 0xf8,
      0x60,
      layout << 4,
      ...number,
      Math.min(BLOCK, left.length - start) - 1,
    ]);
    const subframes = (stereo ? pairs[stereo] : channels).map((all) =>
      subframe(all.slice(start, start + BLOCK), bits + Number(all === side), coding),
    );
    return withCrc(Buffer.concat([withCrc(head, 8, 7), toBytes(subframes.join(""))]), 16, 0x8005);
  });
  return { header, frames, file: Buffer.concat([header, ...frames]) };
}

let decoder: FrameDecoder | undefined;

/** Each channel's samples, as the decoder gives them. */
export async function decodeFlac(bytes: Buffer) {
  const read = async (start: number, length: number) => bytes.subarray(start, start + length);
  async function* stream() {
    for (let at = 0; at < bytes.length; at += 1000) yield bytes.subarray(at, at + 1000);
  }
  const recording = await openFlac({ name: "test.flac", size: bytes.length, read, stream }, 0);
  const channels = Array.from({ length: recording.channels }, (): number[] => []);
  decoder ??= await FrameDecoder.open();
  for await (const frame of recording.frames(decoder)) {
    for (const [index, samples] of frame.channels.entries())
      for (const sample of samples) channels[index]?.push(Number(sample));
  }
  return channels;
}

/** The MD5 of the samples that an encoder was given, which it stores in the header, and of those that we decode. */
export async function signatures(bytes: Buffer) {
  const channels = await decodeFlac(bytes);
  const width = Math.ceil((((bytes.readUInt16BE(20) >> 4) & 31) + 1) / 8);
  const pcm = Buffer.alloc(channels.flat().length * width);
  for (const [index, samples] of channels.entries()) {
    for (const [n, sample] of samples.entries()) pcm.writeIntLE(sample, (n * channels.length + index) * width, width);
  }
  return { stored: bytes.toString("hex", 26, 42), decoded: createHash("md5").update(pcm).digest("hex") };
}
