import type { MidiData, MidiEvent, MidiHeader } from "midi-file";
import { messageOf } from "../../../../shared/errors/index.js";
import { Dropped } from "../../encoders/encoder.js";

export interface TimedEvent {
  event: MidiEvent;
  track: number;
  /** With more than sixteen instruments, tracks share channel numbers and differ in port. */
  port: number;
  tick: number;
  seconds: number;
}

export interface Performance {
  /** Of all tracks, in the order that they are played. */
  events: TimedEvent[];
  /** In seconds, at the fastest tempo. */
  shortestTick: number;
}

const DEFAULT_BEAT_MICROSECONDS = 500_000;

export async function readPerformance(name: string, bytes: Buffer): Promise<Performance> {
  const { header, tracks } = await parse(name, bytes);
  const events = tracks.flatMap((list, track) => {
    let [tick, port] = [0, 0];
    return list.map((event): TimedEvent => {
      tick += event.deltaTime;
      if (event.type === "portPrefix") port = event.port;
      return { event, track, port, tick, seconds: 0 };
    });
  });
  events.sort((a, b) => a.tick - b.tick);

  let tempo = { tick: 0, seconds: 0, tickLength: tickLength(header, DEFAULT_BEAT_MICROSECONDS) };
  let shortestTick = Number.POSITIVE_INFINITY;
  for (const timed of events) {
    const { event, tick } = timed;
    timed.seconds = tempo.seconds + (tick - tempo.tick) * tempo.tickLength;
    if (tick > tempo.tick) shortestTick = Math.min(shortestTick, tempo.tickLength);
    if (event.type !== "setTempo") continue;
    tempo = { tick, seconds: timed.seconds, tickLength: tickLength(header, event.microsecondsPerBeat) };
  }
  shortestTick = Math.min(shortestTick, tempo.tickLength);
  if (!(shortestTick > 0 && Number.isFinite(shortestTick))) throw damaged(name, "its ticks have no length");
  return { events, shortestTick };
}

function tickLength(
  { ticksPerBeat, framesPerSecond = 0, ticksPerFrame = 0 }: MidiHeader,
  beatMicroseconds: number,
): number {
  if (ticksPerBeat !== undefined) return beatMicroseconds / 1e6 / ticksPerBeat;
  // Time code takes no notice of tempo, and 29 stands for 29.97 frames a second.
  return 1 / ((framesPerSecond === 29 ? 30_000 / 1001 : framesPerSecond) * ticksPerFrame);
}

async function parse(name: string, bytes: Buffer): Promise<MidiData> {
  const { parseMidi } = await import("midi-file");
  const chunks = standardChunks(name, bytes);
  let midi: MidiData;
  try {
    midi = parseMidi(chunks);
  } catch (thrown) {
    throw damaged(name, messageOf(thrown));
  }
  if (midi.header.format === 2 && midi.tracks.length > 1) {
    throw new Dropped("undecodable", `${name} holds several separate pieces (MIDI format 2). Save it as format 0 or 1`);
  }
  return midi;
}

/** The parser would take a file that is cut short for whole, and would stop at a RIFF wrapper or a maker's own chunk. */
function standardChunks(name: string, bytes: Buffer): Uint8Array {
  const chunks: Buffer[] = [];
  let position = bytes.indexOf("MThd");
  const tracks = position >= 0 && position + 14 <= bytes.length ? bytes.readUInt16BE(position + 10) : 1;
  while (chunks.length <= tracks) {
    const end =
      position >= 0 && position + 8 <= bytes.length ? position + 8 + bytes.readUInt32BE(position + 4) : Number.NaN;
    if (!(end <= bytes.length)) throw damaged(name, "it is cut short");
    if (/MThd|MTrk/.test(bytes.toString("latin1", position, position + 4))) chunks.push(bytes.subarray(position, end));
    position = end;
  }
  return Buffer.concat(chunks);
}

function damaged(name: string, problem: string): Dropped {
  return new Dropped("undecodable", `${name} is a damaged MIDI file: ${problem}`);
}
