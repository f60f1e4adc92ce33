/**
 * The check that nearly every camera's file takes. It reads all the coded blocks, which proves the file whole, but keeps
 * only their means, and so costs a fraction of even a 1/8-scale decode. Anything unusual is left to libjpeg.
 */
import { type Frame, type Layout, MARKER } from "../segments.js";
import { type Plane, readMeans } from "./scan.js";
import { tablesOf } from "./tables.js";

const QUANTISERS = 0xdb;
/** This segment can say that the components are not YCbCr. */
const ADOBE = 0xee;

/** The picture squeezed into an RGB square, or undefined unless it is a large, plain and flawless colour JPEG. */
export function quickSketch({ segments }: Layout, frame: Frame, side: number): Buffer | undefined {
  const bodies = (wanted: number): Buffer[] =>
    segments.filter(({ marker }) => marker === wanted).map(({ body }) => body);
  const [luma] = frame.components;
  const [header, ...otherHeaders] = bodies(MARKER.baseline);
  const scan = segments.at(-1);
  const isPlain =
    /^1:[12]x[12],2:1x1,3:1x1$/.test(
      frame.components.map(({ id, across, down }) => `${id}:${across}x${down}`).join(),
    ) &&
    /^0301..02..03..003f00$/.test(
      bodies(MARKER.scan)
        .map((body) => body.toString("hex"))
        .join(),
    ) &&
    otherHeaders.length + bodies(ADOBE).length === 0;
  if (!luma || !header || scan?.marker !== MARKER.scan || !isPlain) return undefined;
  if (Math.min(frame.width, frame.height) < side * 8) return undefined;

  const tables = tablesOf(bodies(MARKER.huffmanTables));
  const steps = firstQuantisers(bodies(QUANTISERS));
  const [columns, rows] = [Math.ceil(frame.width / 8 / luma.across), Math.ceil(frame.height / 8 / luma.down)];
  const planes = frame.components.flatMap(({ across, down }, index) => {
    const selectors = scan.body.readUInt8(2 + 2 * index);
    const acId = 16 + (selectors & 15);
    const [dc, ac, strides] = [tables?.codes.get(selectors >> 4), tables?.codes.get(acId), tables?.strides.get(acId)];
    const step = steps.get(header.readUInt8(8 + 3 * index));
    const means = new Int16Array(columns * across * rows * down);
    return dc && ac && strides && step ? [{ across, down, dc, ac, strides, means, step }] : [];
  });
  const restartInterval = bodies(MARKER.restartInterval).at(-1)?.readUInt16BE(0) ?? 0;
  // Any number of fill bytes may come before the end marker.
  const data = scan.data.subarray(0, scan.data.findLastIndex((byte) => byte !== 0xff) + 1);
  if (planes.length < 3 || !readMeans(data, planes, { columns, rows, restartInterval })) return undefined;

  const [y = [], cb = [], cr = []] = planes.map((plane) => {
    const width = (frame.width / 8) * (plane.across / luma.across);
    const height = (frame.height / 8) * (plane.down / luma.down);
    return squeeze(plane, columns * plane.across, width, height, side);
  });
  const rgb = new Uint8ClampedArray(side * side * 3);
  for (let cell = 0; cell < side * side; cell++) {
    const light = (y[cell] ?? 0) + 128;
    const blue = cb[cell] ?? 0;
    const red = cr[cell] ?? 0;
    rgb[cell * 3] = light + 1.402 * red;
    rgb[cell * 3 + 1] = light - 0.344136 * blue - 0.714136 * red;
    rgb[cell * 3 + 2] = light + 1.772 * blue;
  }
  return Buffer.from(rgb.buffer);
}

/** Each quantisation table's step for a block's mean, by the table's number. */
function firstQuantisers(bodies: Buffer[]): Map<number, number> {
  const steps = new Map<number, number>();
  for (const body of bodies) {
    for (let at = 0; at + 65 <= body.length; ) {
      const bytes = body.readUInt8(at) > 15 ? 2 : 1;
      steps.set(body.readUInt8(at) & 15, body.readUIntBE(at + 1, bytes));
      at += 1 + 64 * bytes;
    }
  }
  return steps;
}

/** Averages the picture's `width` by `height` blocks, which need not be whole numbers, over a square of cells. */
function squeeze(
  { means, step }: Plane & { step: number },
  pitch: number,
  width: number,
  height: number,
  side: number,
): Float32Array {
  const cells = new Float32Array(side * side);
  const band = new Float32Array(pitch + 1);
  const [across, down] = [width / side, height / side];
  for (let row = 0; row < side; row++) {
    band.fill(0);
    for (let y = Math.floor(row * down); y < (row + 1) * down; y++) {
      const share = Math.min(y + 1, (row + 1) * down) - Math.max(y, row * down);
      for (let x = 0; x < pitch; x++) band[x] = (band[x] ?? 0) + (means[y * pitch + x] ?? 0) * share;
    }
    // A running total along the band, read off at each cell's right edge.
    let x = 0;
    let whole = 0;
    let before = 0;
    for (let column = 0; column < side; column++) {
      const edge = (column + 1) * across;
      while (x + 1 <= edge) whole += band[x++] ?? 0;
      const total = whole + (band[x] ?? 0) * (edge - x);
      cells[row * side + column] = ((total - before) * step) / (8 * across * down);
      before = total;
    }
  }
  return cells;
}
