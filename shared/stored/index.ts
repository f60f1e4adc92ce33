/** The JSON documents that Trainyard keeps. Each carries a format number, and a newer one is refused by name. */
import { z } from "zod";
import { hasCode, InputError } from "../errors/index.js";
import { ABSENT, type ObjectReader, type Objects, type WriteOptions } from "../ports/objects.js";

export interface Versioned<T> {
  value: T;
  generation: string;
}

const envelope = z.object({ format: z.int() });

export class StoredFormat<T extends object> {
  constructor(
    readonly name: string,
    readonly format: number,
    private readonly schema: z.ZodType<T>,
  ) {}

  /** Fails with `not-found` when the document is missing. */
  async read(objects: ObjectReader, uri: string): Promise<T> {
    return this.decode(await objects.read(uri), uri);
  }

  find(objects: ObjectReader, uri: string): Promise<T | undefined> {
    return unlessMissing(this.read(objects, uri));
  }

  /** For a change that is conditional on what was read. The generation is never newer than the value. */
  async findVersioned(objects: ObjectReader, uri: string): Promise<Versioned<T> | undefined> {
    const info = await objects.stat(uri);
    const value = info && (await this.find(objects, uri));
    return info && value && { value, generation: info.generation };
  }

  write(objects: Objects, uri: string, value: T, options?: WriteOptions): Promise<void> {
    const document = { format: this.format, ...value };
    const compact = JSON.stringify(document);
    return objects.write(uri, `${compact.length > 20_000 ? compact : JSON.stringify(document, null, 2)}\n`, options);
  }

  /** Writes the document unless one is there, and returns whichever is there afterwards. */
  async create(objects: Objects, uri: string, value: T, options?: Pick<WriteOptions, "fleeting">): Promise<T> {
    return (await unlessOvertaken(this.write(objects, uri, value, { ...options, ifGeneration: ABSENT })))
      ? value
      : this.read(objects, uri);
  }

  private decode(bytes: Buffer, uri: string): T {
    try {
      const document: unknown = JSON.parse(bytes.toString("utf8"));
      refuseNewer(uri, this.name, document, this.format);
      return this.schema.parse(document);
    } catch (cause) {
      if (hasCode(cause, "newer-format")) throw cause;
      throw new InputError("damaged-file", `${uri} is not a readable ${this.name}`, {
        fix: "Restore the file, or delete it and run the same command again.",
        cause,
      });
    }
  }
}

/** Call it before looking at any other field, since a newer format may have changed them all. */
export function refuseNewer(file: string, name: string, document: unknown, newest: number): void {
  const { format } = envelope.parse(document);
  if (format <= newest) return;
  const problem = `its ${name} format is ${format}, and this one reads up to ${newest}`;
  throw new InputError("newer-format", `${file} is from a newer Trainyard: ${problem}`, {
    fix: "Upgrade Trainyard. The file has been left as it is.",
  });
}

/** For a view that can do without a missing or damaged document, but must not pass a newer one off as either. */
export async function unlessUnreadable<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (hasCode(error, "newer-format")) throw error;
    return undefined;
  }
}

export async function unlessMissing<T>(reading: Promise<T>): Promise<T | undefined> {
  try {
    return await reading;
  } catch (error) {
    if (hasCode(error, "not-found")) return undefined;
    throw error;
  }
}

/** Whether a conditional change went through. */
export async function unlessOvertaken(change: Promise<void>): Promise<boolean> {
  try {
    await change;
    return true;
  } catch (error) {
    if (hasCode(error, "precondition-failed")) return false;
    throw error;
  }
}
