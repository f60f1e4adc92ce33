import { BitReader, type HuffmanTable, readHuffmanTables, ScanFault } from "./bits.js";
import { BlockSkipper } from "./blocks.js";
import { type Frame, type Layout, MARKER, type Segment } from "./segments.js";

export type Verdict = "whole" | "short" | "damaged";

/** A lost disk sector leaves at least this. So can a flat area of a sound picture, which is why it is only a suspicion. */
export const ZERO_RUN = Buffer.alloc(256);

type Component = Frame["components"][number] & {
  columns: number;
  rows: number;
  sent?: Uint8Array;
  /** Which of the 64 coefficients have arrived at full precision. */
  finished: Uint8Array;
};

interface State {
  frame: Frame;
  components: Component[];
  tables: Map<number, HuffmanTable>;
  restartInterval: number;
}

/**
 * Counts a Huffman-coded JPEG's blocks, to tell a harmless oddity from lost picture data. libjpeg's warnings cannot:
 * it reports only a file's first, and sharp pools the messages of all the files that are being read at once.
 */
export function auditJpeg(layout: Layout, frame: Frame, defaultTables: Layout): Verdict {
  const state: State = { frame, components: measureComponents(frame), tables: new Map(), restartInterval: 0 };
  const isOpenEnded = layout.endsAt === undefined;
  const defaults = defaultTables.segments.filter(({ marker }) => marker === MARKER.huffmanTables);
  const lastScan = layout.segments.findLast(({ marker }) => marker === MARKER.scan);
  let current: Segment | undefined;
  try {
    for (current of [...defaults, ...layout.segments]) {
      const { marker, body } = current;
      if (marker === MARKER.huffmanTables) state.tables = new Map([...state.tables, ...readHuffmanTables(body)]);
      if (marker === MARKER.restartInterval && body.length >= 2) state.restartInterval = body.readUInt16BE(0);
      if (marker === MARKER.scan) auditScan(current, state, isOpenEnded && current === lastScan);
    }
  } catch (thrown) {
    if (!(thrown instanceof ScanFault)) throw thrown;
    if (current !== lastScan) return "damaged";
    return isOpenEnded ? "short" : thrown.verdict;
  }
  // A progressive file may leave detail out on purpose, but then it says so with an end marker.
  return isOpenEnded && state.components.some(({ finished }) => finished.includes(0)) ? "short" : "whole";
}

function measureComponents({ components, width, height }: Frame): Component[] {
  const across = Math.max(...components.map((component) => component.across));
  const down = Math.max(...components.map((component) => component.down));
  return components.map((component) => ({
    ...component,
    columns: Math.ceil((width * component.across) / across / 8),
    rows: Math.ceil((height * component.down) / down / 8),
    finished: new Uint8Array(64),
  }));
}

function auditScan({ body, data }: Segment, state: State, isOpenEnded: boolean): void {
  const count = body[0] ?? 0;
  const isProgressive = state.frame.marker === MARKER.progressive;
  const [first = 0, last = 63, precision = 0] = isProgressive ? body.subarray(1 + 2 * count) : [];
  const bits = new BitReader(data);
  const skipper = new BlockSkipper(bits, { first, last: Math.min(last, 63), refines: precision > 15 });
  const table = (id: number): HuffmanTable => state.tables.get(id) ?? damaged();

  // A scan of several components interleaves their blocks in units. In a scan of one, each block is a unit.
  let units = 0;
  const steps: Array<(unit: number) => void> = [];
  const unseen = [...state.components];
  for (let index = 0; index < count; index++) {
    const found = unseen.findIndex(({ id }) => id === body[1 + 2 * index]);
    const component = (found >= 0 && unseen.splice(found, 1)[0]) || damaged();
    const [across, down] = count > 1 ? [component.across, component.down] : [1, 1];
    units = Math.ceil(component.columns / across) * Math.ceil(component.rows / down);
    if ((precision & 15) === 0) component.finished.fill(1, first, last + 1);

    const selectors = body[2 + 2 * index] ?? 0;
    const [dcId, acId] = [selectors >> 4, 16 + (selectors & 15)];
    let step = (_unit: number): void => skipper.progressiveDc(() => table(dcId));
    if (!isProgressive) {
      const [dc, ac] = [table(dcId), table(acId)];
      step = (): void => skipper.sequential(dc, ac);
    } else if (first > 0) {
      component.sent ??= new Uint8Array(component.columns * component.rows * 8);
      const [ac, sent] = [table(acId), component.sent];
      step = (unit: number): void => skipper.progressiveAc(ac, sent, unit);
    }
    steps.push(...Array.from({ length: across * down }, () => step));
  }

  for (let unit = 0; unit < units; unit++) {
    if (unit > 0 && unit % state.restartInterval === 0) {
      checkZeros(bits, false);
      skipper.restart();
    }
    for (const step of steps) step(unit);
  }
  checkZeros(bits, isOpenEnded);
}

/** Zeros decode as valid blocks, but only zeros that an encoder wrote make the count come out at the very last byte. */
function checkZeros(bits: BitReader, isOpenEnded: boolean): void {
  if (bits.unusedBytes === 0 && !isOpenEnded) return;
  const { used } = bits;
  const endsInZeros = used.length >= 4 && used.readUInt32BE(used.length - 4) === 0;
  if (endsInZeros) throw new ScanFault("short");
  if (bits.unusedBytes > 0 && !isOpenEnded && used.includes(ZERO_RUN)) damaged();
}

function damaged(): never {
  throw new ScanFault("damaged");
}
