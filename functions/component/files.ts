/** The files with fixed names, by their keys in the outcome's outputs. */
export const FILES = {
  component: "component.yaml",
  ir: "component.ir.yaml",
  program: "main.mjs",
  dockerfile: "Dockerfile",
  reference: "image.txt",
  report: "report.html",
} as const;

/** What `--image-archive` writes. */
export const IMAGE_ARCHIVE = "image.tar";
