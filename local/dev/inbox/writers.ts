import { constants, readdirSync, readFileSync, readlinkSync, realpathSync } from "node:fs";

function unlessGone<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

/**
 * Those of `files` that one of the user's programs has open for writing, as a stalled download does. Only systems with
 * /proc say, so elsewhere the answer is none.
 */
export function openForWriting(files: readonly string[]): Set<string> {
  const byRealPath = new Map(files.map((file) => [unlessGone(() => realpathSync.native(file)) ?? file, file]));
  const open = new Set<string>();
  for (const pid of unlessGone(() => readdirSync("/proc")) ?? []) {
    if (!/^\d+$/.test(pid)) continue;
    for (const descriptor of unlessGone(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
      const file = byRealPath.get(unlessGone(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`)) ?? "");
      if (!file) continue;
      const info = unlessGone(() => readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, "utf8")) ?? "";
      const flags = Number.parseInt(/^flags:\s*(\d+)/m.exec(info)?.[1] ?? "0", 8);
      if (flags & (constants.O_WRONLY | constants.O_RDWR)) open.add(file);
    }
  }
  return open;
}
