/** The files that a run writes into its destination, besides the images and the models. */
export const FILES = {
  dataset: "dataset.csv",
  provenance: "provenance.csv",
  dropped: "dropped.csv",
  report: "report.html",
} as const;
