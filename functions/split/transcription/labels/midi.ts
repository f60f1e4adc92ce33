import { sum } from "../../../../shared/collections/index.js";
import type { Count } from "../warnings.js";
import { tickContour } from "./contours.js";
import { readPerformance, type TimedEvent } from "./midi-events.js";
import type { Annotations, Note } from "./types.js";

/** Channel 10, as musicians count. */
const DRUMS = 9;
const [SUSTAIN, RESET_CONTROLLERS] = [64, 121];
const PEDAL_DOWN_FROM = 64;

export async function readMidi(name: string, bytes: Buffer, pedal: boolean, count: Count): Promise<Annotations> {
  const { events, shortestTick } = await readPerformance(name, bytes);
  const notes: Note[] = [];
  const channels = new Map<number, Channel>();
  for (const timed of events) {
    const { event } = timed;
    if (!("channel" in event) || event.channel === DRUMS) continue;
    const id = timed.port * 16 + event.channel;
    const channel = channels.get(id) ?? new Channel(notes);
    channels.set(id, channel);
    if (event.type === "noteOn") channel.press(event.noteNumber, timed);
    if (event.type === "noteOff") channel.release(event.noteNumber, timed);
    if (event.type !== "controller" || !pedal) continue;
    if (event.controllerType === SUSTAIN) channel.setPedal(event.value >= PEDAL_DOWN_FROM, timed.seconds);
    if (event.controllerType === RESET_CONTROLLERS) channel.setPedal(false, timed.seconds);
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
  /** Notes that only the pedal keeps sounding. */
  private held: Note[] = [];
  private pedal = false;

  constructor(private readonly notes: Note[]) {}

  press(pitch: number, { track, seconds }: TimedEvent): void {
    this.damp(seconds, (note) => note.pitch === pitch);
    const key = track * 256 + pitch;
    this.down.set(key, [...(this.down.get(key) ?? []), seconds]);
  }

  /**
   * As in pretty_midi, which basic-pitch reads with, this ends every earlier press of the key. A press at this same tick
   * is then the next note, and otherwise one of no length.
   */
  release(pitch: number, { track, seconds }: TimedEvent): void {
    const key = track * 256 + pitch;
    const starts = this.down.get(key) ?? [];
    const ended = starts.filter((start) => start < seconds).map((start) => ({ start, end: seconds, pitch }));
    const next = ended.length > 0 ? starts.slice(ended.length) : [];
    this.down.set(key, next);
    for (const note of ended) this.notes.push(note);
    if (this.pedal && next.length === 0) this.held = this.held.concat(ended);
  }

  setPedal(down: boolean, seconds: number): void {
    this.pedal = down;
    if (!down) this.damp(seconds, () => true);
  }

  unended(): number {
    return sum([...this.down.values()].map((starts) => starts.length));
  }

  private damp(seconds: number, chosen: (note: Note) => boolean): void {
    for (const note of this.held) if (chosen(note)) note.end = seconds;
    this.held = this.held.filter((note) => !chosen(note));
  }
}
