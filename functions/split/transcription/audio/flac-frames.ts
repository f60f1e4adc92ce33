/**
 * Cuts a FLAC stream into frames (RFC 9639, section 9). The decoder's own parser passes over damage in silence, which
 * would shift all later audio against its notes. Here a frame ends only where the next in number begins.
 */
const LONGEST_HEADER = 16;
const TAG = /^(TAG|ID3|APET|$)/;

interface Header {
  /** What the next header must give as its number. */
  next: number;
  number: number;
}

/** Gives undefined, and ends, if the stream is damaged. A last frame that is cut short is left out. */
export async function* flacFrames(bytes: AsyncIterable<Buffer>, longest: number): AsyncGenerator<Buffer | undefined> {
  let held: Buffer = Buffer.alloc(0);
  let searched = 1;
  function* cut(margin: number): Generator<Buffer> {
    for (let header = headerAt(held, 0); header; header = headerAt(held, 0)) {
      const limit = held.length - margin;
      const end = findHeader(held, searched, limit, header.next);
      searched = end === undefined ? Math.max(limit, 1) : 1;
      if (end === undefined) return;
      yield held.subarray(0, end);
      held = held.subarray(end);
    }
  }
  for await (const chunk of bytes) {
    held = Buffer.concat([held, chunk]);
    yield* cut(LONGEST_HEADER);
    if (held.length > longest) return yield undefined;
  }
  yield* cut(0);
  const end = firstFrameEnd(held);
  if (end !== undefined) yield headerAt(held, end) ? undefined : held.subarray(0, end);
  else if (held.length >= LONGEST_HEADER && isDamaged(held)) yield undefined;
}

function findHeader(bytes: Buffer, from: number, limit: number, number: number): number | undefined {
  for (let at = bytes.indexOf(0xff, from); at >= 0 && at < limit; at = bytes.indexOf(0xff, at + 1)) {
    if (bytes[at + 1] === bytes[1] && headerAt(bytes, at)?.number === number) return at;
  }
  return undefined;
}

/** What is left over is a frame cut short, unless frames go on after it. One header could be chance, but not two. */
function isDamaged(bytes: Buffer): boolean {
  for (let at = bytes.indexOf(0xff, 1); at >= 0; at = bytes.indexOf(0xff, at + 1)) {
    const header = headerAt(bytes, at);
    if (header && findHeader(bytes, at + 1, bytes.length, header.next) !== undefined) return true;
  }
  return !headerAt(bytes, 0);
}

function headerAt(bytes: Buffer, start: number): Header | undefined {
  const byte = (offset: number): number => bytes[start + offset] ?? 0;
  if (byte(0) !== 0xff || byte(1) >> 1 !== 0x7c) return undefined;
  // The number is coded as UTF-8 codes a character.
  const ones = Math.clz32(~byte(4) << 24);
  if (ones === 1 || ones > 7) return undefined;
  let number = byte(4) & (0x7f >> ones);
  let length = 5;
  for (; length < 4 + ones; length++) number = number * 64 + (byte(length) & 0x3f);

  const [sizeCode, rateCode] = [byte(2) >> 4, byte(2) & 15];
  let samples = sizeCode === 1 ? 192 : (sizeCode < 6 ? 144 : 1) << sizeCode;
  if (sizeCode === 6) samples = byte(length++) + 1;
  if (sizeCode === 7) samples = byte(length++) * 256 + byte(length++) + 1;
  if (rateCode >= 12) length += rateCode === 12 ? 1 : 2;
  if (start + length >= bytes.length) return undefined;

  let check = 0;
  for (let offset = 0; offset <= length; offset++) check = crcStep(check, byte(offset), 8, 0x07);
  // Frames of one size are numbered by frame, and those of varying size by their first sample.
  return check === 0 ? { number, next: number + (byte(1) & 1 ? samples : 1) } : undefined;
}

/** A whole frame's CRC comes to zero, and what follows is a tag, another frame or nothing. */
function firstFrameEnd(bytes: Buffer): number | undefined {
  let check = 0;
  for (let end = 1; end <= bytes.length; end++) {
    check = crcStep(check, bytes[end - 1] as number, 16, 0x8005);
    if (check === 0 && (headerAt(bytes, end) || TAG.test(bytes.toString("latin1", end, end + 4)))) return end;
  }
  return undefined;
}

function crcStep(crc: number, byte: number, bits: number, polynomial: number): number {
  let value = crc ^ (byte << (bits - 8));
  for (let bit = 0; bit < 8; bit++) value = (value << 1) ^ ((value >> (bits - 1)) & 1 ? polynomial : 0);
  return value & ((1 << bits) - 1);
}
