import { damaged, type MidiEvent, readTracks } from "./midi-tracks.js";

export interface Performance {
  /** Of all tracks, in the order that they are played. */
  events: MidiEvent[];
  /** In seconds, at the fastest tempo. */
  shortestTick: number;
}

const DEFAULT_BEAT_MICROSECONDS = 500_000;

export function readPerformance(name: string, bytes: Buffer): Performance {
  const { division, events } = readTracks(name, bytes);
  events.sort((a, b) => a.tick - b.tick);

  let tempo = { tick: 0, seconds: 0, tickLength: tickLength(division, DEFAULT_BEAT_MICROSECONDS) };
  let shortestTick = Number.POSITIVE_INFINITY;
  for (const event of events) {
    const { tick } = event;
    event.seconds = tempo.seconds + (tick - tempo.tick) * tempo.tickLength;
    if (tick > tempo.tick) shortestTick = Math.min(shortestTick, tempo.tickLength);
    if (event.type === "tempo") tempo = { tick, seconds: event.seconds, tickLength: tickLength(division, event.value) };
  }
  shortestTick = Math.min(shortestTick, tempo.tickLength);
  if (!(shortestTick > 0 && Number.isFinite(shortestTick))) throw damaged(name, "its ticks have no length");
  return { events, shortestTick };
}

function tickLength(division: number, beatMicroseconds: number): number {
  if (division < 0x8000) return beatMicroseconds / 1e6 / division;
  // Time code takes no notice of tempo, and 29 stands for 29.97 frames a second.
  const framesPerSecond = 0x100 - (division >> 8);
  return 1 / ((framesPerSecond === 29 ? 30_000 / 1001 : framesPerSecond) * (division & 0xff));
}
