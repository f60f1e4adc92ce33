import { type Html, html } from "../../../../shared/report/index.js";
import { CONTOUR_SCALE, FRAME_RATE, LOWEST_PITCH } from "../grid.js";
import type { Run } from "../rolls.js";
import type { Excerpt } from "./excerpt.js";

const [LEFT, WIDTH] = [34, 960];
const [WAVE_HEIGHT, ROLL_TOP, ROLL_HEIGHT, AXIS_HEIGHT] = [36, 42, 190, 20];
const FEWEST_SEMITONES = 18;

/** The waveform above the notes, on one axis of time, so that labels which are out of step show at a glance. */
export function drawRoll(excerpt: Excerpt, label: string): Html {
  const { frames, firstFrame, notes, onsets, contours } = excerpt;
  const { low, high } = rangeOf(excerpt);
  const x = (frame: number): string => (LEFT + (frame * WIDTH) / frames).toFixed(1);
  const y = (semitone: number): string => (ROLL_TOP + ((high - semitone) * ROLL_HEIGHT) / (high - low)).toFixed(1);
  const bars = (runs: Run[]): string =>
    runs
      .map(({ first, last, bin }) => `M${x(first)} ${y(bin + 0.5)}H${x(last + 1)}V${y(bin - 0.5)}H${x(first)}z`)
      .join("");
  const ticks = onsets.map(({ first, bin }) => `M${x(first)} ${y(bin + 0.5)}V${y(bin - 0.5)}`).join("");
  const lines = contours.map(
    ({ first, last, bin }) => `M${x(first)} ${y(bin / CONTOUR_SCALE.perSemitone)}H${x(last + 1)}`,
  );

  const octaves = [3, 15, 27, 39, 51, 63, 75, 87].filter((bin) => bin > low && bin < high);
  const seconds = Array.from({ length: Math.floor(frames / FRAME_RATE) + 1 }, (_, second) => second * FRAME_RATE);
  const rules = [
    ...octaves.map((bin) => `M${LEFT} ${y(bin)}h${WIDTH}`),
    ...seconds.map((frame) => `M${x(frame)} ${ROLL_TOP}v${ROLL_HEIGHT}`),
  ];
  const height = ROLL_TOP + ROLL_HEIGHT + AXIS_HEIGHT;
  return html`<svg viewBox="0 0 ${LEFT + WIDTH + 20} ${height}" role="img" aria-label="${label}" font-size="12">
    <rect x="${LEFT}" y="${ROLL_TOP}" width="${WIDTH}" height="${ROLL_HEIGHT}" style="fill:var(--panel)"/>
    <path d="${rules.join("")}" style="stroke:var(--line)"/>
    <path class="audio" d="${waveform(excerpt.peaks, x)}" style="fill:var(--soft)" opacity=".6"/>
    <path class="notes-held" d="${bars(notes)}" style="fill:var(--accent)" opacity=".4"/>
    <path class="contours" d="${lines.join("")}" style="stroke:var(--bad)" stroke-width="1.3"/>
    <path class="onsets" d="${ticks}" style="stroke:var(--ink)" stroke-width="2"/>
    <g style="fill:var(--soft)">
    ${octaves.map((bin) => html`<text x="${LEFT - 6}" y="${y(bin)}" dy="4" text-anchor="end">C${(bin + LOWEST_PITCH) / 12 - 1}</text>`)}
    ${seconds.map((frame) => html`<text x="${x(frame)}" y="${height - 5}" text-anchor="middle">${(firstFrame + frame) / FRAME_RATE} s</text>`)}
    </g></svg>`;
}

/** In semitones above A0. */
function rangeOf({ notes, contours }: Excerpt): { low: number; high: number } {
  const used = [
    ...new Set([...notes.map(({ bin }) => bin), ...contours.map(({ bin }) => bin / CONTOUR_SCALE.perSemitone)]),
  ];
  const [low, high] = used.length > 0 ? [Math.min(...used), Math.max(...used)] : [39, 39];
  const margin = Math.max(1.5, (FEWEST_SEMITONES - (high - low)) / 2);
  return { low: low - margin, high: high + margin };
}

/** Scaled to its loudest moment, unless that is so quiet that it would only magnify noise. */
function waveform(peaks: number[], x: (frame: number) => string): string {
  const loudest = Math.max(...peaks, 0.01);
  const edge = (side: number): string[] =>
    peaks.map(
      (peak, frame) =>
        `${x(frame + 0.5)} ${((WAVE_HEIGHT / 2) * (1 + side * Math.max(peak / loudest, 0.02))).toFixed(1)}`,
    );
  return `M${[...edge(-1), ...edge(1).reverse()].join(" ")}z`;
}
