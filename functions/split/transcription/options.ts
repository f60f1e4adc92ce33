import { z } from "zod";
import { option } from "../../../shared/define/options.js";
import { MAX_TRACK_SECONDS } from "../limits.js";

export const NOTE_ROLES = ["start", "end", "duration", "hz", "midi", "skip"] as const;
export const CONTOUR_ROLES = ["time", "hz", "midi", "voiced", "skip"] as const;

/** The words of --note-columns or --contour-columns, one for each column in order. */
export function rolesOf(text: string): string[] {
  return text.split(",").map((word) => word.trim().toLowerCase());
}

/** A list of `known` words that has exactly one from each of `needed`. */
function columnList(known: readonly string[], needed: string[][], example: string): z.ZodString {
  const fits = (text: string): boolean => {
    const roles = rolesOf(text);
    const once = (choices: string[]): boolean => roles.filter((role) => choices.includes(role)).length === 1;
    return roles.every((role) => known.includes(role)) && needed.every(once);
  };
  const wanted = needed.map((choices) => choices.join(" or ")).join("; ");
  return z.string().refine(fits, `must name the columns in order, as in ${example}: ${wanted}; and skip for any other`);
}

export const transcriptionOptions = {
  channel: option(z.int().min(1).optional(), {
    description: "Use this channel alone, counting from 1, in place of the mix of all",
    placeholder: "N",
  }),
  noteColumns: option(
    columnList(NOTE_ROLES, [["start"], ["end", "duration"], ["hz", "midi"]], "start,hz,duration").optional(),
    {
      description:
        "The columns of a notes table whose header does not tell, in order: start, end, duration, hz, midi, skip",
      placeholder: "LIST",
    },
  ),
  contourColumns: option(columnList(CONTOUR_ROLES, [["time"], ["hz", "midi"]], "time,hz").optional(), {
    description: "The columns of an f0 table whose header does not tell, in order: time, hz, midi, voiced, skip",
    placeholder: "LIST",
  }),
  sustainPedal: option(z.enum(["hold", "ignore"]).optional(), {
    description:
      "Whether the pedal holds MIDI notes. By default it does, except with --dataset, which follows basic-pitch",
  }),
  maxDuration: option(z.number().positive().max(MAX_TRACK_SECONDS).optional(), {
    description: "Leave out tracks of this length or longer. By default 3600, and 900 for MAESTRO",
    placeholder: "SECONDS",
  }),
  sourceName: option(z.string().min(1).optional(), {
    description: 'The records\' source feature. By default the name of the --dataset, or else "custom"',
    placeholder: "NAME",
  }),
};

export type TranscriptionOptions = z.infer<z.ZodObject<typeof transcriptionOptions>>;
