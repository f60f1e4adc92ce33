/** One FLAC frame, as RFC 9639 lays it out in section 9. */
import { Workspace } from "../../../../../shared/wasm/index.js";
import { Bits, Damaged, endOf } from "./bits.js";
import { crc16 } from "./crc.js";
import { type FlacKernels, flacKernels, ORDERS, type Predictor, STEREO_MODES } from "./kernels.js";

export interface StreamFormat {
  channels: number;
  bits: number;
}

export interface Frame {
  /** Counts frames, or samples if frames vary in size. */
  number: number;
  nextNumber: number;
  byteLength: number;
  /** Overwritten by the next frame. */
  channels: BigInt64Array[];
}

const [MOST_CHANNELS, MOST_SAMPLES, HIGHEST_ORDER] = [8, 2 ** 16, 32];
/** Twice what the largest frame takes without compression. */
const INPUT_BYTES = 4.5e6;
const SYNC = 0x7ffc;
/** Zero leaves the depth to the stream's header. */
const DEPTHS = [0, 8, 12, undefined, 16, 20, 24, 32];
const FIXED_PREDICTORS = [[], [1n], [2n, -1n], [3n, -3n, 1n], [4n, -6n, 4n, -1n]];

export class FrameDecoder {
  /** Where the bytes to decode must be put. */
  readonly input: Uint8Array;
  private readonly coefficients: BigInt64Array;
  /** A predictor reads a little before its channel, to multiply that by zero, and may write three samples past it. */
  private readonly channels: BigInt64Array[];
  private readonly sums: Float32Array;
  private readonly predictors: Array<{ most: number; wide: Predictor; narrow: Predictor }>;

  static async open(): Promise<FrameDecoder> {
    const workspace = new Workspace(INPUT_BYTES + (8 * MOST_CHANNELS + 4) * MOST_SAMPLES);
    return new FrameDecoder(workspace, await flacKernels.open(workspace));
  }

  private constructor(
    workspace: Workspace,
    private readonly kernels: FlacKernels,
  ) {
    this.input = workspace.allocate(Uint8Array, INPUT_BYTES);
    this.coefficients = workspace.allocate(BigInt64Array, HIGHEST_ORDER);
    this.channels = Array.from({ length: MOST_CHANNELS }, () => workspace.allocate(BigInt64Array, MOST_SAMPLES + 3));
    this.predictors = ORDERS.map((most) => ({
      most,
      wide: kernels[`predict${most}`],
      narrow: kernels[`predictNarrow${most}`],
    }));
    this.sums = workspace.floats(MOST_SAMPLES);
  }

  /** Decodes the frame at the start of `bytes`, a part of `input`, and overwrites it once it is whole. Throws Damaged or Incomplete. */
  decode(bytes: Uint8Array, format: StreamFormat): Frame {
    const bits = new Bits(bytes, this.kernels);
    const { number, nextNumber, length, stereo } = readHeader(bits, format);
    const channels = this.channels.slice(0, format.channels).map((samples) => samples.subarray(0, length));
    const side = stereo && (stereo === "sideRight" ? 0 : 1);
    for (const [index, samples] of channels.entries())
      this.readSubframe(bits, samples, format.bits + Number(index === side));
    bits.skipToByte();
    bits.read(16);
    const { byteOffset, byteLength } = bits.taken();
    const rest = this.kernels.condense(byteOffset, byteOffset + byteLength) - byteOffset;
    if (crc16(bytes.subarray(rest, byteLength)) !== 0) throw new Damaged();
    const [first, second] = channels;
    if (stereo && first && second) this.kernels[stereo](first.byteOffset, endOf(first), second.byteOffset);
    return { number, nextNumber, byteLength, channels };
  }

  /** The sum of some of a frame's channels, times `scale`. It is overwritten by the next. */
  mix(channels: BigInt64Array[], scale: number): Float32Array {
    const sums = this.sums.subarray(0, channels[0]?.length);
    const { setScaled, addScaled } = this.kernels;
    const put = channels.length === 1 ? setScaled : addScaled;
    if (put === addScaled) sums.fill(0);
    for (const samples of channels) put(samples.byteOffset, endOf(samples), sums.byteOffset, scale);
    return sums;
  }

  private readSubframe(bits: Bits, samples: BigInt64Array, depth: number): void {
    const type = bits.read(7);
    let wasted = bits.read(1);
    while (wasted > 0 && wasted < depth && bits.read(1) === 0) wasted++;
    const width = depth - wasted;
    if (width < 1) throw new Damaged();
    if (type === 0) {
      bits.readSigned(samples.subarray(0, 1), width);
      samples.fill(samples[0] ?? 0n);
    } else if (type === 1) bits.readSigned(samples, width);
    else this.readPredicted(bits, samples, width, type);
    if (wasted > 0) this.kernels.shiftLeft(samples.byteOffset, endOf(samples), wasted);
  }

  /** Types 8 to 12 have a fixed predictor, and 32 to 63 carry their own. */
  private readPredicted(bits: Bits, samples: BigInt64Array, width: number, type: number): void {
    const fixed = FIXED_PREDICTORS[type - 8];
    const order = fixed?.length ?? type - 31;
    const predictor = this.predictors.find(({ most }) => most >= order);
    if ((!fixed && order < 1) || !predictor || order > samples.length) throw new Damaged();
    bits.readSigned(samples.subarray(0, order), width);
    this.coefficients.fill(0n);
    if (fixed) this.coefficients.set(fixed);
    const [precision, shift] = fixed ? [0, 0] : [bits.read(4) + 1, bits.read(5)];
    if (precision > 15 || shift > 15) throw new Damaged();
    if (!fixed) bits.readSigned(this.coefficients.subarray(0, order), precision);
    readResidual(bits, samples, order);
    const predict = width + shift <= 32 ? predictor.narrow : predictor.wide;
    predict(samples.byteOffset + 8 * order, endOf(samples), this.coefficients.byteOffset, shift);
  }
}

function readResidual(bits: Bits, samples: BigInt64Array, order: number): void {
  const parameterBits = 4 + bits.read(2);
  const length = samples.length / 2 ** bits.read(4);
  if (parameterBits > 5 || !Number.isInteger(length) || length < order) throw new Damaged();
  for (let start = 0; start < samples.length; start += length) {
    const partition = samples.subarray(start || order, start + length);
    const parameter = bits.read(parameterBits);
    if (parameter === 2 ** parameterBits - 1) bits.readFolded(partition, bits.read(5));
    else bits.readRice(partition, parameter);
  }
}

type Header = Pick<Frame, "number" | "nextNumber"> & {
  length: number;
  stereo: (typeof STEREO_MODES)[number] | undefined;
};

function readHeader(bits: Bits, format: StreamFormat): Header {
  if (bits.read(15) !== SYNC) throw new Damaged();
  const [varies, sizeCode, rateCode, layout] = [bits.read(1), bits.read(4), bits.read(4), bits.read(4)];
  const depth = DEPTHS[bits.read(4) >> 1];
  const stereo = STEREO_MODES[layout - 8];
  if (sizeCode === 0 || (stereo ? 2 : layout + 1) !== format.channels || (depth !== 0 && depth !== format.bits))
    throw new Damaged();

  // The number is coded as UTF-8 codes a character.
  const lead = bits.read(8);
  const ones = Math.clz32(~(lead << 24));
  let number = lead & (0x7f >> ones);
  for (let byte = 1; byte < ones; byte++) number = 64 * number + (bits.read(8) & 0x3f);

  let length = sizeCode === 1 ? 192 : (sizeCode < 6 ? 144 : 1) << sizeCode;
  if (sizeCode === 6 || sizeCode === 7) length = bits.read(8 * (sizeCode - 5)) + 1;
  if (rateCode >= 12) bits.read(rateCode === 12 ? 8 : 16);
  // The header's own checksum adds nothing to the frame's.
  bits.read(8);
  return { number, nextNumber: number + (varies ? length : 1), length, stereo };
}
