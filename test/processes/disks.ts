/** Small disks that really fill up, and really refuse writes. Mounting takes root, on Linux. */
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmdirSync, statfsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

const MOUNT = ["-t", "tmpfs", "-o", "size=64m", "trainyard-test"];

export function mayMount(): boolean {
  const folder = mkdtempSync(join(tmpdir(), "trainyard-test-"));
  const mounted = spawnSync("mount", [...MOUNT, folder]).status === 0;
  if (mounted) execFileSync("umount", [folder]);
  rmdirSync(folder);
  if (!mounted && process.env.CI) throw new Error("CI must run every test, but cannot mount a tmpfs");
  return mounted;
}

/** Puts an empty disk at `folder` until the test ends. */
export function mountDisk(folder: string) {
  mkdirSync(folder, { recursive: true });
  execFileSync("mount", [...MOUNT, folder]);
  onTestFinished(() => void execFileSync("umount", ["--lazy", folder]));
  const remount = (options: string) => void execFileSync("mount", ["-o", `remount,${options}`, folder]);
  function usedBytes() {
    const { blocks, bfree, bsize } = statfsSync(folder);
    return (blocks - bfree) * bsize;
  }
  return { usedBytes, leaveFree: (bytes: number) => remount(`size=${usedBytes() + bytes}`), remount };
}
