/** Published datasets that are read from their own folders, in place of a manifest. */
import type { DatasetLayout } from "../encoders/encoder.js";

export const DATASET_NAMES = ["guitarset", "maestro", "slakh"] as const;
export type DatasetName = (typeof DATASET_NAMES)[number];

const READERS: Record<DatasetName, () => Promise<DatasetLayout["rows"]>> = {
  guitarset: async () => (await import("./guitarset.js")).guitarsetRows,
  maestro: async () => (await import("./maestro.js")).maestroRows,
  slakh: async () => (await import("./slakh.js")).slakhRows,
};

/** basic-pitch trains on BASE/DATASET/splits/SPLIT/*tfrecord, and BASE/DATASET is the destination. */
export async function datasetLayout(name: DatasetName): Promise<DatasetLayout> {
  return { splitsFolder: "splits", rows: await READERS[name]() };
}
