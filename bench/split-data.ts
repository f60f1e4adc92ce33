/** Generated input for the split, listed in the folder's manifest.csv. */
import { randomBytes } from "node:crypto";
import { appendFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const FILE_BYTES = 100_000;

export function writeFiles(folder: string, count: number): void {
  mkdirSync(join(folder, "files"), { recursive: true });
  const lines = Array.from({ length: count }, (_unused, at) => {
    writeFileSync(join(folder, "files", `${at}.bin`), randomBytes(FILE_BYTES));
    return `item-${at},files/${at}.bin\n`;
  });
  writeFileSync(join(folder, "manifest.csv"), `id,path\n${lines.join("")}`);
}

export function writeTable(folder: string, rows: number): void {
  const line = (at: number): string =>
    `visit-${at},patient-${at >> 2},${at % 3},${20 + (at % 70)},${(Math.random() * 200).toFixed(2)},ward ${at % 41}\n`;
  writeFileSync(join(folder, "manifest.csv"), "id,group,label,age,glucose,ward\n");
  for (let start = 0; start < rows; start += 10_000) {
    appendFileSync(
      join(folder, "manifest.csv"),
      Array.from({ length: 10_000 }, (_unused, at) => line(start + at)).join(""),
    );
  }
}
