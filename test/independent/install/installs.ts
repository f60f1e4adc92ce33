/** Real installs, each made once, in folders outside the checkout. */
import { execFile, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, realpathSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { promisify } from "node:util";
import { unzipSync } from "fflate";
import { writeFiles } from "../../support/folders.js";

export const ROOT = join(import.meta.dirname, "../../..");
export const BASE = realpathSync(mkdtempSync(join(tmpdir(), "trainyard install ")));
export const NPM_LOGS = join(BASE, "logs");
export const TRAINYARD = "node_modules/.bin/trainyard";

const NPM = {
  npm_config_prefer_offline: "true",
  npm_config_audit: "false",
  npm_config_logs_dir: NPM_LOGS,
  npm_config_logs_max: "100",
  // Its script must never be run, which a test checks. Should it be run all the same, it downloads nothing.
  ONNXRUNTIME_NODE_INSTALL: "skip",
};

/** Rejects, with what the program printed, unless it succeeds. */
export async function exec(cwd: string, [program = "", ...args]: string[], env: Record<string, string> = {}) {
  try {
    const options = { cwd, env: { ...process.env, ...NPM, TRAINYARD_HOME: "", ...env } };
    return (await promisify(execFile)(program, args, options)).stdout;
  } catch (error) {
    throw Object.assign(error as Error, { message: `${error}\n${(error as { stdout?: string }).stdout}` });
  }
}

/** What to put before a command so that it has no network, where the system allows that. */
export const OFFLINE = spawnSync("unshare", ["-rn", "true"]).status === 0 ? ["unshare", "-rn"] : [];

function once<T>(make: () => Promise<T>) {
  let made: Promise<T> | undefined;
  return () => (made ??= make());
}

/** Other tests may be writing caches and drafts in the checkout's dist meanwhile. */
function copyOfCheckout(name: string) {
  const folder = join(BASE, name);
  const left = /(^|\/)(node_modules|\.git|\.cache|\.trainyard)$|functions\.zip\./;
  cpSync(ROOT, folder, { recursive: true, filter: (path) => !left.test(relative(ROOT, path)) });
  return folder;
}

async function npmIn(folder: string, title: string, ...args: string[]) {
  const startMs = performance.now();
  await exec(folder, ["npm", ...args]);
  const seconds = Math.round((performance.now() - startMs) / 1000);
  process.stdout.write(`${title}: ${await megabytesIn(folder)} MB installed, in ${seconds} s\n`);
  return folder;
}

export async function megabytesIn(folder: string) {
  return Number.parseInt(await exec(folder, ["du", "-sm", "node_modules"]), 10);
}

function installFrom(source: string, name: string) {
  writeFiles(join(BASE, name), { "package.json": '{ "type": "module" }' });
  return npmIn(join(BASE, name), name, "install", source);
}

export const fromPack = once(async () => {
  const copy = copyOfCheckout("checkout");
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"));
  const tarball = join(copy, (await exec(copy, ["npm", "pack", "--silent"])).trim().split("\n").at(-1) ?? "");
  process.stdout.write(`The tarball: ${(statSync(tarball).size / 2 ** 20).toFixed(1)} MB\n`);
  return installFrom(tarball, "From npm pack");
});

export const fromGit = once(async () => {
  const repository = copyOfCheckout("repository");
  const git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], ["commit", "-m", "Test"]]) await exec(repository, [...git, ...args]);
  return installFrom(`git+file://${repository}`, "From git");
});

export const project = once(async () => {
  const folder = join(BASE, "cloud");
  await exec(await fromPack(), [TRAINYARD, "init", folder, "--project", "test-project", "--region", "us-central1"]);
  return npmIn(folder, "The project from init", "install");
});

/** The archive that the project deploys, installed as Google's buildpack would. */
export const functions = once(async () => {
  const folder = join(BASE, "functions");
  writeFiles(folder, unzipSync(readFileSync(join(await project(), "node_modules/trainyard/dist/functions.zip"))));
  return npmIn(folder, "The functions' archive", "ci", "--omit=dev");
});
