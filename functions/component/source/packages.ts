import { readdirSync, readFileSync } from "node:fs";
import { z } from "zod";
import { join } from "../../../shared/locations/index.js";

export interface Package {
  name: string;
  version?: string;
  /** Why it seems to hold machine code, if it does. */
  native?: string;
}

const ranges = z.record(z.string(), z.unknown()).catch({});
const manifest = z.object({ version: z.string().optional().catch(undefined), optionalDependencies: ranges });

const FOR_ONE_PLATFORM = /(linux|linuxmusl|darwin|win32|windows)-(x64|arm64|64)/;

/** The folder of the installed package that a file is in. */
export function packageFolderOf(path: string): string | undefined {
  return /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+(?=\/)/.exec(path)?.[0];
}

export function inspectPackage(folder: string, name: string): Package {
  const { version, optionalDependencies = {} } = manifest.safeParse(jsonIn(join(folder, "package.json"))).data ?? {};
  const binaries = Object.keys(optionalDependencies).find((one) => FOR_ONE_PLATFORM.test(one));
  const file = binaries ? undefined : findAddon(folder);
  return { name, version, native: binaries ? `it loads ${binaries} or its like` : file && `it has ${file}` };
}

function jsonIn(file: string): unknown {
  try {
    return JSON.parse(readCode(file).text);
  } catch {
    return undefined;
  }
}

function findAddon(folder: string): string | undefined {
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const { name } = entry;
    if (entry.isFile() && (name.endsWith(".node") || name === "binding.gyp")) return name;
    const inner = entry.isDirectory() && name !== "node_modules" && findAddon(join(folder, name));
    if (inner) return `${name}/${inner}`;
  }
  return undefined;
}

/** UTF-8, or UTF-16 with a byte order mark, as the compiler reads a source file. */
export function readCode(path: string): { text: string; utf16: boolean } {
  const bytes = readFileSync(path);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return { text: new TextDecoder(encoding).decode(bytes), utf16: encoding !== undefined };
}
