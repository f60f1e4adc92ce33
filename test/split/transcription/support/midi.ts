import { type MidiEvent, type MidiHeader, writeMidi } from "midi-file";

/** At the default tempo and 43 ticks a beat, a tick is one frame. */
export type At = [tick: number, event: object];

export const on = (tick: number, noteNumber: number, channel = 0): At => [
  tick,
  { type: "noteOn", channel, noteNumber, velocity: 80 },
];
export const off = (tick: number, noteNumber: number, channel = 0): At => [
  tick,
  { type: "noteOff", channel, noteNumber, velocity: 0 },
];
export const pedal = (tick: number, value: number, channel = 0): At => [
  tick,
  { type: "controller", channel, controllerType: 64, value },
];
export const tempo = (tick: number, microsecondsPerBeat: number): At => [
  tick,
  { type: "setTempo", microsecondsPerBeat },
];

export function midiFile(tracks: At[][], header: Partial<MidiHeader> = { ticksPerBeat: 43 }) {
  const events = tracks.map((track) =>
    track.map(([tick, event], index) => ({ ...event, deltaTime: tick - (track[index - 1]?.[0] ?? 0) }) as MidiEvent),
  );
  return Buffer.from(writeMidi({ header: { format: 1, numTracks: tracks.length, ...header }, tracks: events }));
}
