/** Table k holds the CRC-16 of each byte followed by k zeros. */
let tables: Uint16Array | undefined;

function makeTables(): Uint16Array {
  return Uint16Array.from({ length: 4 * 256 }, (_, index) => {
    let crc = (index & 0xff) << 8;
    for (let bit = 0; bit < 8 * (1 + (index >> 8)); bit++) crc = ((crc << 1) ^ (crc & 0x8000 ? 0x8005 : 0)) & 0xffff;
    return crc;
  });
}

/** FLAC's CRC-16, four bytes at a time. It comes to zero over a whole frame. */
export function crc16(bytes: Uint8Array): number {
  tables ??= makeTables();
  const table = tables;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let [crc, at] = [0, 0];
  for (; at + 4 <= bytes.length; at += 4) {
    const word = view.getInt32(at) ^ (crc << 16);
    const high = (table[768 + (word >>> 24)] as number) ^ (table[512 + ((word >> 16) & 0xff)] as number);
    crc = high ^ (table[256 + ((word >> 8) & 0xff)] as number) ^ (table[word & 0xff] as number);
  }
  for (; at < bytes.length; at++) crc = ((crc << 8) & 0xffff) ^ (table[(crc >> 8) ^ view.getUint8(at)] as number);
  return crc;
}
