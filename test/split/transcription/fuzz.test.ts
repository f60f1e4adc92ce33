import fc from "fast-check";
import { type MidiEvent, parseMidi, writeMidi } from "midi-file";
import { describe, expect, it } from "vitest";
import { Dropped } from "../../../functions/split/encoders/encoder.js";
import { readTracks } from "../../../functions/split/transcription/labels/midi-tracks.js";
import { InputError } from "../../../shared/errors/index.js";
import { itSurvivesFuzzing } from "../../support/fuzz.js";
import { encode, labelsOf, silence } from "./support/encode.js";
import { decodeFlac, flacParts } from "./support/flac.js";
import { midiFile, off, on, pedal, tempo } from "./support/midi.js";
import { chunk, formatChunk, pcm, riff, tone, wavFile } from "./support/wav.js";

const runs = { seed: 1, numRuns: Number(process.env.TRAINYARD_FUZZ ?? 0) / 20 || 25 };
const upTo = (max: number, min = 0) => fc.integer({ min, max });
const isClear = (thrown: unknown) =>
  (thrown instanceof Dropped || thrown instanceof InputError) &&
  !/call stack|Invalid (typed )?array|out of bounds|\[object/.test(thrown.message);

describe("any audio", () => {
  const signal = (bits: number, channels: number) =>
    upTo(300, 33).chain((length) => {
      const samples = fc.array(upTo(2 ** (bits - 1) - 1, -(2 ** (bits - 1))), { minLength: length, maxLength: length });
      return fc.array(samples, { minLength: channels, maxLength: channels });
    });

  it("comes back from FLAC as it went in, at any depth and with any predictor", async () => {
    const predictor = fc.oneof(
      fc.record({ fixed: upTo(4) }),
      fc.record({ coefficients: fc.array(upTo(255, -255), { minLength: 1, maxLength: 32 }), shift: upTo(15, 11) }),
    );
    const stereo = fc.constantFrom("leftSide", "sideRight", "midSide");
    const coded = upTo(26, 4).chain((bits) =>
      fc.tuple(signal(bits, 2), fc.record({ bits: fc.constant(bits), predictor, stereo }), upTo(4, -2)),
    );
    const property = fc.asyncProperty(coded, async ([given, options, spare]) => {
      const channels = given.map((samples) => samples.slice(0, 256));
      const { file } = flacParts(channels, { ...options, partitions: [options.bits + spare] });
      expect(await decodeFlac(file)).toEqual(channels);
    });
    await fc.assert(property, runs);
  });

  it("comes back from any channel of a WAV, wherever the pieces fall", async () => {
    const kind = fc.constantFrom({ bits: 16 }, { bits: 24 }, { bits: 32 }, { bits: 64, float: true });
    const channels = upTo(5, 1).chain((count) => signal(16, count));
    const property = fc.asyncProperty(channels, kind, fc.nat(), upTo(500, 40), async (all, format, chosen, piece) => {
      const scaled = all.map((samples) => samples.map((sample) => sample / 32_768));
      const { samples } = await encode(
        { path: wavFile(scaled, format) },
        { channel: (chosen % all.length) + 1 },
        piece,
      );
      expect(samples()).toEqual(all[chosen % all.length]);
    });
    await fc.assert(property, runs);
  });

  const pair = [tone(440, 22_050, 300), tone(90, 22_050, 300)];
  const whole = pair.map((one) => Array.from(one, (sample) => Math.round(sample * 2000)));
  const parse = (path: Buffer) => encode({ path }, { maxDuration: 5 }, 700);
  itSurvivesFuzzing("WAV", {
    samples: () => [
      wavFile(pair),
      wavFile(pair, { bits: 32, float: true, extensible: true }),
      riff(
        [chunk("ds64", Buffer.alloc(28)), formatChunk(2, { bits: 24 }), chunk("data", pcm(pair), 2 ** 32 - 1)],
        "RF64",
      ),
    ],
    tokens: ["data", "fmt ", "ds64", "LIST", "RIFX", "ID3"],
    quick: 60,
    parse,
    isClear,
  });
  itSurvivesFuzzing("FLAC", {
    samples: () => [
      flacParts(whole, { stereo: "midSide", predictor: { fixed: 2 }, partitions: [3, { escape: 9 }] }).file,
      flacParts(whole, { predictor: { coefficients: [16_000, -8192], shift: 13 }, partitions: [4], sized: false }).file,
      flacParts([Array(900).fill(8)], { predictor: "constant", wasted: 2, variable: true, bits: 32 }).file,
    ],
    tokens: ["fLaC", "TAG", "ID3"],
    quick: 60,
    parse,
    isClear,
  });
});

describe("any annotation", () => {
  it("has the MIDI events that midi-file finds, with or without running status", () => {
    const [deltaTime, channel, seven] = [upTo(2 ** 21), upTo(15), upTo(127)];
    const of = (type: string, fields: object) => fc.record({ type: fc.constant(type), deltaTime, ...fields });
    const event = fc.oneof(
      ...["noteOn", "noteOff"].map((type) => of(type, { channel, noteNumber: seven, velocity: seven })),
      of("controller", { channel, controllerType: seven, value: seven }),
      of("programChange", { channel, programNumber: seven }),
      of("channelAftertouch", { channel, amount: seven }),
      of("pitchBend", { channel, value: seven }),
      of("setTempo", { microsecondsPerBeat: upTo(2 ** 24 - 1) }),
      of("text", { text: fc.string({ maxLength: 200, size: "max" }) }),
      of("sysEx", { data: fc.array(seven) }),
    ) as fc.Arbitrary<MidiEvent>;
    const fieldsOf = (one: MidiEvent) => {
      if (one.type === "setTempo") return ["tempo", one.microsecondsPerBeat];
      if (one.type === "controller") return ["controller", one.channel, one.controllerType, one.value];
      if (one.type !== "noteOn" && one.type !== "noteOff") return undefined;
      return [one.type === "noteOn" ? "on" : "off", one.channel, one.noteNumber, one.velocity];
    };
    const property = fc.property(fc.array(fc.array(event), { maxLength: 3 }), fc.boolean(), (tracks, running) => {
      const header = { format: 1, numTracks: tracks.length, ticksPerBeat: 96 } as const;
      const bytes = Buffer.from(writeMidi({ header, tracks }, { running }));
      const expected = parseMidi(bytes).tracks.flatMap((events, track) => {
        let tick = 0;
        const timed = events.map((one) => {
          tick += one.deltaTime;
          return [track, tick, ...(fieldsOf(one) ?? [])];
        });
        return [...timed.filter(({ length }) => length > 2), [track, tick, "end"]];
      });
      const found = readTracks("a.mid", bytes).events.map(({ track, tick, type, channel, number, value }) => {
        const fields = type === "end" ? [] : type === "tempo" ? [value] : [channel, number, value];
        return [track, tick, type, ...fields];
      });
      expect(found).toEqual(expected);
    });
    fc.assert(property, runs);
  });

  it("gives the same notes in each form", async () => {
    const note = fc.tuple(upTo(99_999), upTo(9999), upTo(108, 21)).map(([start, length, pitch]) => ({
      start: start / 64,
      end: (start + length) / 64,
      pitch,
    }));
    const property = fc.asyncProperty(fc.array(note, { minLength: 1 }), async (notes) => {
      const lines = (gap: string) =>
        notes.map(({ start, end, pitch }) => [start.toFixed(6), end.toFixed(6), pitch].join(gap)).join("\r\n");
      const data = notes.map(({ start, end, pitch }) => ({ time: start, duration: end - start, value: pitch }));
      for (const form of [
        `start,end,midi\n${lines(",")}`,
        `Take 2\n\nOnset;Offset;MIDI\n${lines(";").replaceAll(".", ",")}`,
        `# start end midi\n${lines("  ")}`,
        lines("\t"),
        JSON.stringify(notes),
        JSON.stringify({ annotations: [{ namespace: "note_midi", data }] }),
      ]) {
        expect((await labelsOf({ notes: form })).notes, form).toEqual(notes);
      }
    });
    await fc.assert(property, runs);
  });

  const path = silence(1);
  const parseAs = (columns: string[]) => async (bytes: Buffer) => {
    const { cells, numbers } = await encode({ path, ...Object.fromEntries(columns.map((one) => [one, bytes])) });
    const bins = { notes: 88, onsets: 88, contours: 264 };
    for (const [name, most] of Object.entries(bins)) {
      const [frames = 0] = numbers("contours_shape");
      expect(cells(name).filter(([frame, bin]) => frame >= frames || bin >= most)).toEqual([]);
    }
  };
  const target = { quick: 50, isClear, parse: parseAs(["notes", "contours"]) };
  const observed = (namespace: string, value: unknown) => ({ namespace, data: [{ time: 0.5, duration: 0.25, value }] });
  itSurvivesFuzzing("MIDI", {
    ...target,
    samples: () => [
      midiFile([
        [tempo(0, 4e5), [1, { type: "text", text: "Take 1" }]],
        [on(1, 60), pedal(2, 99), off(9, 60), pedal(200, 0)],
      ]),
      midiFile([[on(0, 60), on(0, 64), off(300, 60), off(300, 64)]], { framesPerSecond: 25, ticksPerFrame: 40 }),
    ],
    tokens: ["MTrk", "MThd"],
  });
  itSurvivesFuzzing("JAMS", {
    ...target,
    samples: () => {
      const dense = { namespace: "pitch_hz", data: { time: [0, 0.5], value: [220, 0] } };
      const contour = observed("pitch_contour", { frequency: 220, voiced: true, index: 0 });
      const strings = [0, 1, 2, 3, 4, 5].map((data_source) => ({ ...contour, annotation_metadata: { data_source } }));
      return [
        [observed("note_midi", 60), dense],
        [observed("note_hz", 440), ...strings],
      ].map((annotations) => JSON.stringify({ annotations }));
    },
    tokens: ['{"toString":1}', "[]", "{}", '"time":', "Infinity", "true"],
  });
  itSurvivesFuzzing("tables of notes", {
    ...target,
    samples: () => [
      "start,end,midi\n0.1,0.5,60\n0.25,1,64.5\n",
      "Take 1\nonset;dur;note\n0,125;0,5;C#4\n1,250;1;A4\n",
      "0.100000\t0.500000\tA4\n\\\t100.0\t200.0\n0.600000\t0.900000\t60\n",
      "# start duration hz\n0.1 0.2 440\n0.5  0.2 220.5\n",
    ],
    parse: parseAs(["notes"]),
  });
  itSurvivesFuzzing("tables of f0", {
    ...target,
    samples: () => [
      "0,0\n0.1,440\n0.2,-441\n",
      "time,f0,voiced\n0,220,1\n0.5,,0\n",
      '{"t":0,"midi":60}\n{"t":1,"midi":61}',
    ],
    parse: parseAs(["contours"]),
  });
});
