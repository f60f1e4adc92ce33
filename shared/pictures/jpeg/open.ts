import type { Sharp, SharpOptions } from "sharp";
import { checkSize, MAX_JPEG_SCANS, MAX_JPEG_SIDE } from "../limits.js";
import { loadSharp } from "../load-sharp.js";
import { type Picture, rotationObstacle } from "../picture.js";
import { corrupt, truncated, unsupported } from "../rejection.js";
import { auditJpeg, ZERO_RUN } from "./audit.js";
import { readNote } from "./note.js";
import { profileMatters } from "./profile.js";
import { quickSketch } from "./quick/sketch.js";
import { type Frame, type Layout, MARKER, readFrame, readLayout } from "./segments.js";

const HUFFMAN_FRAMES: number[] = [MARKER.baseline, MARKER.extended, MARKER.progressive];
const ARITHMETIC_FRAMES = [0xc9, 0xca];
const END = Buffer.from([0xff, MARKER.end]);

/**
 * Stands in for the end marker of a one-scan file. libjpeg meets a marker that comes too early with a warning, which
 * libvips overlooks in the last rows. Running out of bytes is always an error, and these only cover libjpeg's read-ahead.
 */
const READ_AHEAD = Buffer.from("ff00".repeat(8), "hex");

export async function openJpeg(bytes: Buffer): Promise<Picture> {
  const layout = readLayout(bytes);
  const scans = layout.segments.filter(({ marker }) => marker === MARKER.scan);
  const frame = checkFrame(layout, scans.length);
  const isHuffman = HUFFMAN_FRAMES.includes(frame.marker);
  const hasEnd = layout.endsAt !== undefined;

  const isSuspect = !hasEnd || (isHuffman && scans.some(({ data }) => data.includes(ZERO_RUN)));
  if (isSuspect) await requireWhole(layout, frame);

  // Cutting at the end marker also drops a phone's appended HDR gain map, which would select a much slower loader.
  const content = bytes.subarray(0, layout.endsAt);
  const isOneScan = isHuffman && frame.marker !== MARKER.progressive && scans.length === 1;
  const input = (): Buffer => Buffer.concat([content, isOneScan && !isSuspect ? READ_AHEAD : END]);

  const sharp = await loadSharp();
  const { orientation, autoOrient: size } = await sharp(isSuspect ? input() : content, { failOn: "none" })
    .metadata()
    .catch((cause: unknown) => Promise.reject(corrupt("JPEG", cause)));
  const isCmyk = frame.components.length === 4;
  const hasProfile = !isCmyk && (await profileMatters(layout, frame.components.length === 1));
  const options: SharpOptions = { autoOrient: true, ignoreIcc: !isCmyk && !hasProfile };

  async function render(finish: (image: Sharp) => Sharp): Promise<Buffer> {
    if (!isSuspect) {
      const strict = finish(sharp(input(), { ...options, failOn: "warning" }));
      const output = await strict.toBuffer().catch(() => undefined);
      if (output) return output;
      await requireWhole(layout, frame);
    }
    // Without `unlimited`, libvips gives up at the hundredth warning, and some cameras earn one at every restart marker.
    const lenient = finish(sharp(Buffer.concat([content, END]), { ...options, failOn: "error", unlimited: true }));
    return lenient.toBuffer().catch((cause: unknown) => Promise.reject(corrupt("JPEG", cause)));
  }

  const obstacles = [
    ...(isCmyk ? ["CMYK"] : []),
    ...(isHuffman ? [] : ["arithmetic coding"]),
    ...(hasProfile ? ["colour profile"] : []),
    ...(hasEnd ? [] : ["missing end marker"]),
    ...rotationObstacle(orientation),
  ];
  const picture = { ...size, obstacles, note: readNote(layout), render };
  if (obstacles.length > 0) return picture;
  return { ...picture, quickSketch: (side) => quickSketch(layout, frame, side) };
}

function checkFrame(layout: Layout, scans: number): Frame {
  const frame = readFrame(layout);
  if (!frame || scans === 0) throw layout.endsAt === undefined ? truncated("JPEG") : corrupt("JPEG");
  if (frame.width === 0 || frame.height === 0 || scans > MAX_JPEG_SCANS) throw corrupt("JPEG");
  if (![...HUFFMAN_FRAMES, ...ARITHMETIC_FRAMES].includes(frame.marker)) {
    throw unsupported("a lossless or hierarchical JPEG");
  }
  if (frame.precision !== 8) {
    throw unsupported(`a ${frame.precision}-bit JPEG`, "Export it as an 8-bit JPEG, or as a 16-bit PNG or TIFF.");
  }
  checkSize(frame);
  const isOddlySampled = frame.components.some(({ across, down }) => across < 1 || down < 1 || across > 4 || down > 4);
  if (isOddlySampled || frame.components.length > 4 || Math.max(frame.width, frame.height) > MAX_JPEG_SIDE) {
    throw corrupt("JPEG");
  }
  return frame;
}

async function requireWhole(layout: Layout, frame: Frame): Promise<void> {
  // Arithmetic coding may drop its trailing zeros, so its blocks cannot be counted and get no benefit of the doubt.
  if (!HUFFMAN_FRAMES.includes(frame.marker)) throw layout.endsAt === undefined ? truncated("JPEG") : corrupt("JPEG");
  const verdict = auditJpeg(layout, frame, await standardTables());
  if (verdict !== "whole") throw verdict === "short" ? truncated("JPEG") : corrupt("JPEG");
}

/** Frames saved from Motion JPEG leave their Huffman tables out, meaning the ones that libjpeg writes by default. */
async function standardTables(): Promise<Layout> {
  const sharp = await loadSharp();
  const blank = sharp({ create: { width: 8, height: 8, channels: 3, background: "white" } });
  return readLayout(await blank.jpeg({ optimiseCoding: false }).toBuffer());
}
