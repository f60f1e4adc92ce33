import { type BitReader, type HuffmanTable, ScanFault } from "./bits.js";

/** The coefficients that a scan carries, and whether it adds a bit to ones already sent. */
export interface Band {
  first: number;
  last: number;
  refines: boolean;
}

/** Steps over the coded blocks of one scan, as ITU-T T.81 annexes F and G lay them out, without making pixels. */
export class BlockSkipper {
  /** How many more blocks the last end-of-band code covers. */
  private emptyRun = 0;

  constructor(
    private readonly bits: BitReader,
    private readonly band: Band,
  ) {}

  sequential(dc: HuffmanTable, ac: HuffmanTable): void {
    const { bits } = this;
    bits.skip(bits.symbol(dc));
    for (let index = 1; index < 64; index++) {
      const symbol = bits.symbol(ac);
      if ((symbol & 15) === 0 && symbol !== 0xf0) return;
      index += symbol >> 4;
      if (index > 63 && symbol !== 0xf0) throw new ScanFault("damaged");
      bits.skip(symbol & 15);
    }
  }

  progressiveDc(dc: () => HuffmanTable): void {
    this.bits.skip(this.band.refines ? 1 : this.bits.symbol(dc()));
  }

  /** `sent` has 64 bits a block, set for each non-zero coefficient: every later scan spends one bit on each of those. */
  progressiveAc(ac: HuffmanTable, sent: Uint8Array, block: number): void {
    const { bits, band } = this;
    let index = band.first;
    while (this.emptyRun === 0 && index <= band.last) {
      const symbol = bits.symbol(ac);
      const zeros = symbol >> 4;
      const size = symbol & 15;
      if (size === 0 && zeros < 15) {
        this.emptyRun = (1 << zeros) + bits.read(zeros);
        break;
      }
      bits.skip(size);
      index = band.refines ? this.passZeros(sent, block, index, zeros) : index + zeros;
      if (size > 0) {
        if (index > band.last) throw new ScanFault("damaged");
        const at = block * 8 + (index >> 3);
        sent[at] = (sent[at] ?? 0) | (1 << (index & 7));
      }
      index++;
    }
    if (this.emptyRun > 0) {
      if (band.refines) this.passZeros(sent, block, index, 64);
      this.emptyRun--;
    }
  }

  restart(): void {
    this.emptyRun = 0;
    this.bits.restart();
  }

  private passZeros(sent: Uint8Array, block: number, from: number, zeros: number): number {
    let index = from;
    for (let left = zeros; index <= this.band.last; index++) {
      if ((sent[block * 8 + (index >> 3)] ?? 0) & (1 << (index & 7))) this.bits.skip(1);
      else if (left-- === 0) break;
    }
    return index;
  }
}
