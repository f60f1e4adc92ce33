/** basic-pitch's grid of frames and bins. Pitches are MIDI numbers, which may be fractions. */
export const SAMPLE_RATE = 22_050;
export const FRAME_RATE = 86;
export const LOWEST_PITCH = 21;

export interface PitchScale {
  bins: number;
  perSemitone: number;
}

export const NOTE_SCALE: PitchScale = { bins: 88, perSemitone: 1 };
export const CONTOUR_SCALE: PitchScale = { bins: 264, perSemitone: 3 };

/** In steps of a grid. It keeps a rounding error, as in 0.1 + 0.65 seconds, from deciding a tie or an edge. */
export const SLACK = 1e-9;

/** The nearest whole number, or the lower of two. */
export function nearest(position: number): number {
  return Math.ceil(position - 0.5 - SLACK) || 0;
}

/** Undefined outside the first and last points, however near. */
function nearestOf(points: number, position: number): number | undefined {
  return position < -SLACK || position > points - 1 + SLACK ? undefined : nearest(position);
}

export function frameCount(samples: number): number {
  return Math.ceil((samples * FRAME_RATE) / SAMPLE_RATE) + 1;
}

export function frameOf(seconds: number, frames: number): number | undefined {
  return nearestOf(frames, seconds * FRAME_RATE);
}

export function binOf(pitch: number, { bins, perSemitone }: PitchScale): number | undefined {
  return nearestOf(bins, (pitch - LOWEST_PITCH) * perSemitone);
}

export function pitchOfHz(hz: number): number {
  return LOWEST_PITCH + 12 * Math.log2(hz / 27.5);
}

export function hzOfPitch(pitch: number): number {
  return 27.5 * 2 ** ((pitch - LOWEST_PITCH) / 12);
}
