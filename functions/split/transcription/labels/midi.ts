import { sum } from "../../../../shared/collections/index.js";
import type { Count } from "../warnings.js";
import { tickContour } from "./contours.js";
import { readPerformance } from "./midi-clock.js";
import type { MidiEvent } from "./midi-tracks.js";
import type { Annotations, Note } from "./types.js";

/** Channel 10, as musicians count. */
const DRUMS = 9;
const [SUSTAIN, RESET_CONTROLLERS] = [64, 121];
const PEDAL_DOWN_FROM = 64;

export function readMidi(name: string, bytes: Buffer, pedal: boolean, count: Count): Annotations {
  const { events, shortestTick } = readPerformance(name, bytes);
  const notes: Note[] = [];
  const channels = new Map<number, Channel>();
  for (const event of events) {
    if (event.channel % 16 === DRUMS) continue;
    const channel = channels.get(event.channel) ?? new Channel(notes);
    channels.set(event.channel, channel);
    if (event.type === "on") channel.press(event);
    if (event.type === "off") channel.release(event);
    if (event.type !== "controller" || !pedal) continue;
    if (event.number === SUSTAIN) channel.setPedal(event.value >= PEDAL_DOWN_FROM, event.seconds);
    if (event.number === RESET_CONTROLLERS) channel.setPedal(false, event.seconds);
  }
  for (const channel of channels.values()) channel.setPedal(false, events.at(-1)?.seconds ?? 0);
  return {
    notes: () => {
      const unended = sum([...channels.values()].map((channel) => channel.unended()));
      if (unended > 0) count("notes-unended", unended);
      return notes;
    },
    contours: () => [tickContour(notes, shortestTick)],
  };
}

/** Pairs a channel's events into notes. */
class Channel {
  /** The starts of the keys that are down, by track and pitch. */
  private readonly down = new Map<number, number[]>();
  /** Notes that only the pedal keeps sounding, by pitch. */
  private readonly held = new Map<number, Note[]>();
  private pedal = false;

  constructor(private readonly notes: Note[]) {}

  press({ number: pitch, track, seconds }: MidiEvent): void {
    this.damp(pitch, seconds);
    append(this.down, track * 256 + pitch, seconds);
  }

  /**
   * As in pretty_midi, which basic-pitch reads with, this ends every earlier press of the key. A press at this same tick
   * is then the next note, and otherwise one of no length.
   */
  release({ number: pitch, track, seconds }: MidiEvent): void {
    const key = track * 256 + pitch;
    const starts = this.down.get(key) ?? [];
    const ended = starts.filter((start) => start < seconds).map((start) => ({ start, end: seconds, pitch }));
    const next = ended.length > 0 ? starts.slice(ended.length) : [];
    this.down.set(key, next);
    for (const note of ended) this.notes.push(note);
    if (this.pedal && next.length === 0) for (const note of ended) append(this.held, pitch, note);
  }

  setPedal(down: boolean, seconds: number): void {
    this.pedal = down;
    if (!down) for (const pitch of this.held.keys()) this.damp(pitch, seconds);
  }

  unended(): number {
    return sum([...this.down.values()].map((starts) => starts.length));
  }

  private damp(pitch: number, seconds: number): void {
    for (const note of this.held.get(pitch) ?? []) note.end = seconds;
    this.held.delete(pitch);
  }
}

function append<T>(lists: Map<number, T[]>, key: number, item: T): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}
