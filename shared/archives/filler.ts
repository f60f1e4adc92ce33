import { createReadStream } from "node:fs";
import { chmod, mkdir, readlink, realpath, rm, stat, symlink, writeFile } from "node:fs/promises";
import { dirname, join, posix, sep } from "node:path";
import { hasCode, InputError } from "../errors/index.js";
import { formatNumber } from "../text/index.js";

export interface UnpackLimits {
  bytes: number;
  files: number;
}

/** What macOS adds beside each file that it packs. */
const RESOURCE_FORK = /(^|\/)(__MACOSX(\/|$)|\._[^/]*$)/;

/**
 * Writes files that someone else has named into an empty folder, and nowhere else. Links are made only by `finish`,
 * after the last file, so nothing is ever written through one.
 */
export class FolderFiller {
  private readonly links = new Map<string, string>();
  private bytes = 0;
  private files = 0;

  /** `folder` is a real path. `name` says, for messages, where the files come from. */
  constructor(
    private readonly folder: string,
    private readonly name: string,
    private readonly limits: UnpackLimits,
  ) {}

  /** `size` is only a claim, by which a file that is too large is refused before it is read. */
  async addFile(given: string, size: number, mode: number, content: AsyncIterable<Buffer>): Promise<void> {
    this.mustFit(this.bytes + size);
    await this.add(given, async (target) => {
      await writeFile(target, this.counted(content));
      await chmod(target, mode & 0o111 ? 0o755 : 0o644);
    });
  }

  addFolder(given: string): Promise<void> {
    return this.add(given, (target) => mkdir(target, { recursive: true }));
  }

  /** A second name for a file that has been added. */
  async addCopy(given: string, original: string): Promise<void> {
    const [from, to] = [this.inner(original), this.inner(given)];
    if (from === to || RESOURCE_FORK.test(from)) return;
    const found = await stat(join(this.folder, from)).catch(() => undefined);
    if (!found?.isFile()) throw this.unsafe(given, `is a link to ${original}, which is no file of the archive`);
    const content = { [Symbol.asyncIterator]: () => createReadStream(join(this.folder, from))[Symbol.asyncIterator]() };
    await this.addFile(given, found.size, found.mode, content);
  }

  addLink(given: string, target: string): Promise<void> {
    const path = this.inner(given);
    if (leadsOut(target) && (isRooted(target) || leadsOut(posix.join(posix.dirname(path), target))))
      throw this.linkOut(given, target);
    return this.add(given, async () => this.links.set(path, target));
  }

  async finish(): Promise<void> {
    for (const [path, target] of this.links) {
      await this.explaining(path, () => symlink(target, join(this.folder, path)));
    }
    // Each link of a chain can look harmless, and the chain still lead out.
    for (const path of this.links.keys()) {
      const link = join(this.folder, path);
      const real = await realpath(link).catch(() => undefined);
      if (real === undefined) await rm(link);
      else if (!(real + sep).startsWith(this.folder + sep)) throw this.linkOut(path, await readlink(link));
    }
  }

  private async add(given: string, write: (target: string) => Promise<unknown>): Promise<void> {
    const path = this.inner(given);
    if (++this.files > this.limits.files) throw this.tooLarge(`${formatNumber(this.limits.files)} files`);
    if (RESOURCE_FORK.test(path)) return;
    const target = join(this.folder, path);
    await this.explaining(given, async () => {
      await mkdir(dirname(target), { recursive: true });
      await write(target);
    });
  }

  private inner(given: string): string {
    if (leadsOut(given)) throw this.unsafe(given, "would be unpacked outside the archive's folder");
    return posix.normalize(given.replaceAll("\\", "/")).replace(/\/$/, "");
  }

  private async *counted(content: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of content) {
      this.bytes += chunk.length;
      this.mustFit(this.bytes);
      yield chunk;
    }
  }

  private async explaining(path: string, change: () => Promise<unknown>): Promise<void> {
    try {
      await change();
    } catch (error) {
      if (hasCode(error, "EEXIST", "EISDIR", "ENOTDIR")) throw this.unsafe(path, "clashes with another of its paths");
      if (hasCode(error, "ENAMETOOLONG", "ERR_INVALID_ARG_VALUE")) throw this.unsafe(path, "cannot be a file's name");
      throw error;
    }
  }

  private mustFit(bytes: number): void {
    if (bytes > this.limits.bytes) throw this.tooLarge(`${formatNumber(this.limits.bytes / 2 ** 20)} MiB`);
  }

  private tooLarge(limit: string): InputError {
    return new InputError("archive-too-large", `${this.name} holds over ${limit}`, {
      fix: "Leave out what is not needed, such as data, .git and development dependencies.",
    });
  }

  private linkOut(path: string, target: string): InputError {
    return this.unsafe(path, `is a link to ${target}, outside the archive`);
  }

  private unsafe(path: string, problem: string): InputError {
    return new InputError("unsafe-archive", `${path} in ${this.name} ${problem}`, {
      fix: "Pack it again from inside its folder, with files in place of links: tar -czhf ../source.tar.gz .",
    });
  }
}

function isRooted(path: string): boolean {
  return /^([/\\]|[a-z]:)/i.test(path);
}

function leadsOut(path: string): boolean {
  return isRooted(path) || path.split(/[/\\]/).includes("..");
}
