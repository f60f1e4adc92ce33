/** What passes between the step and the process that it starts. */
import { z } from "zod";
import { indexMetrics } from "../outcome.js";

/** An item, with the vector that training gave it. */
export interface Probe {
  id: string;
  vector: number[];
}

export interface Examination {
  folder: string;
  items: number;
  probes: Probe[];
  seed: number;
}

export const loadCheck = z.union([
  z.object({ failure: z.string() }),
  z.object({ answered: z.int(), metrics: indexMetrics, warnings: z.array(z.string()) }),
]);
export type LoadCheck = z.infer<typeof loadCheck>;
