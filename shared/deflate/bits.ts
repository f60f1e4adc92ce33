/** Writes bits lowest first, over whatever a buffer held. Its owner has made it large enough. */
export class BitWriter {
  constructor(
    private readonly bytes: Uint8Array,
    public bit: number,
  ) {}

  /** Up to 16 bits at a time. */
  put(value: number, bits: number): void {
    const { bytes } = this;
    const at = this.bit >>> 3;
    const used = this.bit & 7;
    const joined = ((bytes[at] ?? 0) & ((1 << used) - 1)) | (value << used);
    bytes[at] = joined;
    bytes[at + 1] = joined >>> 8;
    bytes[at + 2] = joined >>> 16;
    this.bit += bits;
  }

  /** Pads to a whole byte, and adds these. */
  putBytes(bytes: Uint8Array): void {
    const at = Math.ceil(this.bit / 8);
    this.bytes.set(bytes, at);
    this.bit = (at + bytes.length) * 8;
  }
}
