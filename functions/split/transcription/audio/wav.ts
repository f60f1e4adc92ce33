import { Pcm } from "./pcm.js";
import { type AudioFile, bytesBetween, FULL_SCALE, type Recording } from "./types.js";
import { readWavLayout, type SampleFormat, type WavLayout } from "./wav-header.js";

export async function openWav(file: AudioFile, origin: number, littleEndian: boolean): Promise<Recording> {
  const layout = await readWavLayout(file, origin, littleEndian);
  const { rate, channels, width, start, end } = layout;
  return {
    rate,
    channels,
    length: Math.floor((end - start) / (channels * width)),
    mix: (first, last) => mix(file, layout, first, last),
    flaw: () => layout.flaw,
  };
}

async function* mix(file: AudioFile, layout: WavLayout, first: number, end: number): AsyncGenerator<Float32Array> {
  const stride = layout.channels * layout.width;
  const scale = FULL_SCALE / (layout.float ? 1 : 2 ** (8 * layout.width - 1)) / (end - first);
  const pcm = await Pcm.open();
  let room = new Float32Array(0);
  const mixed = (bytes: Buffer): Float32Array => {
    const length = Math.floor(bytes.length / stride);
    if (room.length < length) room = new Float32Array(length + 1);
    const sums = room.subarray(0, length);
    const little = layout.littleEndian ? bytes : swapped(bytes, layout.width);
    if (layout.width === 2 && layout.channels === 2 && end - first === 2) {
      pcm.mixStereo(little, sums);
      return sums;
    }
    const view = new DataView(little.buffer, little.byteOffset, little.length);
    sums.fill(0);
    for (let channel = first; channel < end; channel++) addChannel(sums, view, channel, layout, scale);
    return sums;
  };
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of bytesBetween(file, layout.start, layout.end)) {
    const lacking = (stride - rest.length) % stride;
    rest = Buffer.concat([rest, chunk.subarray(0, lacking)]);
    if (chunk.length < lacking) continue;
    if (rest.length > 0) yield mixed(rest);
    const aligned = chunk.subarray(lacking);
    yield mixed(aligned);
    rest = Buffer.from(aligned.subarray(aligned.length - (aligned.length % stride)));
  }
}

function swapped(bytes: Buffer, width: number): Uint8Array {
  return Uint8Array.from(bytes, (_, at) => bytes[at + width - 1 - 2 * (at % width)] ?? 0);
}

/** Each kind of sample has a loop of its own, as one loop that chose a reader would be several times slower. */
function addChannel(sums: Float32Array, view: DataView, channel: number, format: SampleFormat, scale: number): void {
  const { width, float } = format;
  const stride = format.channels * width;
  const { length } = sums;
  let at = channel * width;
  if (width === 2) {
    for (let n = 0; n < length; n++, at += stride) sums[n] = (sums[n] as number) + view.getInt16(at, true) * scale;
  } else if (width === 3) {
    for (let n = 0; n < length; n++, at += stride) {
      sums[n] = (sums[n] as number) + ((view.getInt16(at + 1, true) << 8) | view.getUint8(at)) * scale;
    }
  } else if (width === 1) {
    for (let n = 0; n < length; n++, at += stride) sums[n] = (sums[n] as number) + (view.getUint8(at) - 128) * scale;
  } else if (width === 8) {
    for (let n = 0; n < length; n++, at += stride) sums[n] = (sums[n] as number) + view.getFloat64(at, true) * scale;
  } else if (float) {
    for (let n = 0; n < length; n++, at += stride) sums[n] = (sums[n] as number) + view.getFloat32(at, true) * scale;
  } else {
    for (let n = 0; n < length; n++, at += stride) sums[n] = (sums[n] as number) + view.getInt32(at, true) * scale;
  }
}
