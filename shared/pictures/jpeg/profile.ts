import { createHash } from "node:crypto";
import { loadSharp } from "../load-sharp.js";
import { insertSegments, type Layout, MARKER } from "./segments.js";

/** In 8-bit levels. The many profiles that mean sRGB stay under it. */
const VISIBLE_SHIFT = 5;
const LEVELS = [40, 100, 160, 220];
const MAX_REMEMBERED = 64;

const remembered = new Map<string, Promise<boolean>>();

/**
 * Whether a reader that ignores the embedded ICC profile, as trainers do, would see other colours.
 * A profile's name proves nothing, so it is tried on a colour chart: once, since a camera puts the same one in every file.
 */
export function profileMatters({ segments }: Layout, isGrey: boolean): Promise<boolean> {
  const parts = segments.filter(
    ({ marker, body }) => marker === MARKER.profile && body.toString("latin1", 0, 12) === "ICC_PROFILE\0",
  );
  if (parts.length === 0) return Promise.resolve(false);
  const key = parts.reduce((hash, { body }) => hash.update(body), createHash("sha256")).digest("hex") + isGrey;
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  const answer = remembered.get(key) ?? shiftsChart(parts, isGrey);
  remembered.set(key, answer);
  return answer;
}

async function shiftsChart(profile: Layout["segments"], isGrey: boolean): Promise<boolean> {
  const sharp = await loadSharp();
  const colours = LEVELS.flatMap((red) => LEVELS.flatMap((green) => LEVELS.flatMap((blue) => [red, green, blue])));
  const chart = await sharp(Buffer.from(colours), { raw: { width: 8, height: 8, channels: 3 } })
    .toColourspace(isGrey ? "b-w" : "srgb")
    .jpeg({ quality: 100, chromaSubsampling: "4:4:4" })
    .toBuffer();
  const plain = await sharp(chart).raw().toBuffer();
  const managed = await sharp(insertSegments(chart, profile), { failOn: "none" })
    .raw()
    .toBuffer()
    .catch(() => plain);
  return plain.some((level, index) => Math.abs(level - (managed[index] ?? level)) > VISIBLE_SHIFT);
}
