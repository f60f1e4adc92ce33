import { randomBytes } from "node:crypto";
import { join } from "node:path";
import sharp from "sharp";
import { expect, it } from "vitest";
import { sha256 } from "../../../shared/digest/index.js";
import { trainyard } from "../../cli/trainyard.js";
import { tempFolder } from "../../support/folders.js";
import { runTensorFlow } from "./python.js";

const picture = (background: string) => sharp({ create: { width: 48, height: 24, channels: 3, background } });

it("parses each encoder's records with the spec in manifest.json, in the order that it lists", async () => {
  const [small, large] = [randomBytes(10), randomBytes(3e6)];
  const folder = tempFolder({
    small,
    large,
    "bytes.csv": "id,path\nsmall,small\n鳥,large\n",
    "red.jpg": await picture("red").jpeg().toBuffer(),
    "green.png": await picture("green").png().toBuffer(),
    "blue.tif": await picture("blue").tiff().toBuffer(),
    "image.csv": "id,path,label\nr,red.jpg,warm\ng,green.png,cool\nb,blue.tif,cool\n",
    "table.csv": 'id,age,dose,ward,v\na,-41,0.5,007,"[1,2]"\nb,,2,é,"[3,4]"\n',
    "own.csv": "id,n\na,2\nb,0\n",
    "own.ts": "export const encode = ({ columns }) => ({ ones: Array(Number(columns.n)).fill(1n), half: 0.5 });",
  });
  const runs = { bytes: ["bytes"], image: ["image", "--max-side", "32"], table: ["table"], own: ["./own.ts"] };
  for (const [name, flags] of Object.entries(runs)) {
    const { status, stderr } = await trainyard(folder, [
      "split",
      `${name}.csv`,
      "--destination",
      name,
      "--encoder",
      ...flags,
    ]);
    expect(status, stderr).toBe(0);
  }

  const parsed = runTensorFlow(
    join(import.meta.dirname, "read_split.py"),
    ...Object.keys(runs).map((name) => join(folder, name)),
  );

  const image = (id: string, strongest: number, format: string, label: number) => ({
    id,
    "image/encoded": { shape: [16, 32, 3], strongest },
    "image/format": format,
    "image/height": 16,
    "image/width": 32,
    "image/class/label": label,
  });
  expect(parsed).toMatchObject([
    { small: { id: "small", data: sha256(small) }, 鳥: { id: "鳥", data: sha256(large) } },
    { r: image("r", 0, "jpeg", 1), g: image("g", 1, "png", 0), b: image("b", 2, "jpeg", 0) },
    {
      a: { id: "a", age: [-41], dose: 0.5, ward: "007", v: [1, 2] },
      b: { id: "b", age: [], dose: 2, ward: "é", v: [3, 4] },
    },
    { a: { id: "a", ones: [1, 1], half: 0.5 }, b: { id: "b", ones: [], half: 0.5 } },
  ]);
});
