import { pcm } from "./wav.js";

const BLOCK = 256;

function withCrc(bytes: Buffer, bits: number, polynomial: number) {
  let crc = 0;
  for (const byte of bytes) {
    for (let bit = 7; bit >= 0; bit--) {
      const feedback = ((crc >> (bits - 1)) ^ (byte >> bit)) & 1;
      crc = ((crc << 1) ^ (feedback * polynomial)) % 2 ** bits;
    }
  }
  return Buffer.concat([bytes, Buffer.from(bits === 8 ? [crc] : [crc >> 8, crc & 255])]);
}

/** A FLAC file of uncompressed frames, in parts that a test can damage. */
export function flacParts(channels: Float64Array[], { rate = 22_050, bits = 16, variable = false, sized = true } = {}) {
  const length = channels[0]?.length ?? 0;
  const header = Buffer.concat([Buffer.from("fLaC\x80\0\0\x22", "latin1"), Buffer.alloc(34)]);
  header.writeUInt32BE(BLOCK * 0x10001, 8);
  const shape = BigInt(rate * 256 + (channels.length - 1) * 32 + bits - 1);
  header.writeBigUInt64BE((shape << 36n) | BigInt(sized ? length : 0), 18);
  const frames = Array.from({ length: Math.ceil(length / BLOCK) }, (_, index) => {
    const blocks = channels.map((samples) => samples.subarray(index * BLOCK, (index + 1) * BLOCK));
    const depth = { 8: 1, 16: 4, 24: 6, 32: 7 }[bits] ?? 0;
    const start = [0xff, variable ? 0xf9 : 0xf8, 0x60, ((channels.length - 1) << 4) | (depth << 1)];
    const number = Buffer.from(String.fromCodePoint(variable ? index * BLOCK : index));
    const head = withCrc(Buffer.from([...start, ...number, (blocks[0]?.length ?? 0) - 1]), 8, 7);
    const bigEndian = (block: Float64Array) => pcm([block.toReversed()], { bits }).reverse();
    return withCrc(Buffer.concat([head, ...blocks.flatMap((block) => [Buffer.of(2), bigEndian(block)])]), 16, 0x8005);
  });
  return { header, frames, file: Buffer.concat([header, ...frames]) };
}
