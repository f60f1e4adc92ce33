import { type ChildProcess, spawn } from "node:child_process";

/**
 * Ends a child when this process ends, even by `kill -9`. A child that is deep in a loop or a native call cannot notice
 * for itself, so a shell waits on a pipe that only this process holds. Windows ends a process's children unasked.
 */
export function endWithThisProcess(child: ChildProcess, signal: "KILL" | "TERM" = "KILL"): void {
  if (process.platform === "win32" || child.pid === undefined) return;
  // In a session of its own, it hears neither Ctrl-C nor a signal to the group.
  const watcher = spawn("/bin/sh", ["-c", `read never; kill -${signal} ${child.pid}`], {
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  watcher.on("error", () => {}).unref();
  watcher.stdin?.on("error", () => {});
  child.once("exit", () => watcher.kill("SIGKILL"));
}
