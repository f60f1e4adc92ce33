/** The real command, a real registry that asks for a password, and buildah to pull and run what comes out. */
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import {
  type Buildah,
  type LoopbackRegistry,
  openBuildah,
  pushNodeImage,
  startDockerRegistry,
} from "../../../bench/component-tools.js";
import { trainyard } from "../../cli/trainyard.js";
import { tempFolder, writeFiles } from "../../support/folders.js";

/** The user "tester", whose password is "loopback-only", hashed with bcrypt. */
const HTPASSWD = "tester:$2b$04$trainyardloopbackonly..zyIetFwUiNP0WSyUnuAvXyfzv.dCOi\n";

const functionWith = (factor: number) => ({
  "scale.ts": `import { join } from "./join.js";
declare const process: { getuid(): number };
export default function scale(value: number, version: string, negate = true): string {
  return join(value * ${factor} * (negate ? -1 : 1), version, process.getuid());
}`,
  "join.ts": 'export const join = (...parts: unknown[]) => parts.join(" ");',
});
const ARGUMENTS = ["--value", "1.5", "--version", "1.10", "--negate", "false", "--output-path", "/out/deep/result"];

const root = mkdtempSync(join(tmpdir(), "trainyard-buildah-"));
let builder: Buildah;
/** Has storage of its own, so that it can run only what it has pulled. */
let runner: Buildah;
let open: LoopbackRegistry;
let locked: LoopbackRegistry;
let base: string;

beforeAll(async () => {
  writeFiles(root, { htpasswd: HTPASSWD });
  [builder, runner] = [await openBuildah(`${root}/builder`), await openBuildah(`${root}/runner`)];
  open = await startDockerRegistry(`${root}/open`);
  locked = await startDockerRegistry(`${root}/locked`, {
    auth: { htpasswd: { realm: "test", path: `${root}/htpasswd` } },
  });
  for (const one of [builder, runner])
    await one.run("login", "--tls-verify=false", "-u", "tester", "-p", "loopback-only", locked.address);
  base = `${open.address}/node:base`;
  await pushNodeImage(builder, `${root}/base`, base);
});
afterAll(async () => {
  await Promise.all([open?.stop(), locked?.stop()]);
  // A build that was stopped leaves its working container mounted.
  await builder?.run("rm", "--all");
  rmSync(root, { recursive: true, force: true });
});

function command(folder: string, source: string, ...args: string[]) {
  return trainyard(folder, ["component", source, "--out", "out", "--base-image", base, "--json", ...args], builder.env);
}

async function built(folder: string, source: string, ...args: string[]) {
  const { status, stdout, stderr } = await command(folder, source, ...args);
  expect(status, stdout + stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Runs the image's own entry point, as its own user, and gives what it wrote. */
async function runImage(image: string, args: string[]) {
  const out = tempFolder();
  chmodSync(out, 0o777);
  const container = await runner.run("from", "--quiet", "--tls-verify=false", image);
  try {
    const { Entrypoint, Cmd } = JSON.parse(await runner.run("inspect", container)).OCIv1.config;
    await runner.run("run", `--volume=${out}:/out`, container, "--", ...Entrypoint, ...(Cmd ?? []), ...args);
    return readFileSync(`${out}/deep/result`, "utf8");
  } finally {
    await runner.run("rm", container);
  }
}

const imageIn = (folder: string): string =>
  parse(readFileSync(`${folder}/out/component.yaml`, "utf8")).implementation.container.image;

test("a layer is pushed with buildah's login and runs, and a changed line sends two small blobs", async () => {
  const folder = tempFolder(functionWith(2));
  const target = ["--target-image", `${locked.address}/team/scale:v1`];
  await built(folder, "scale.ts", ...target);
  expect(await runImage(imageIn(folder), ARGUMENTS)).toBe("3 1.10 1000");
  expect(await locked.takeUploads()).toHaveLength(3);

  writeFiles(folder, functionWith(4));
  const { metrics } = await built(folder, "scale.ts", ...target);
  expect(await runImage(imageIn(folder), ARGUMENTS)).toBe("6 1.10 1000");
  expect(await locked.takeUploads()).toHaveLength(2);

  const elsewhere = await built(tempFolder(functionWith(4)), "scale.ts", ...target);
  expect([elsewhere.metrics.image.digest, await locked.takeUploads()]).toEqual([metrics.image.digest, []]);
});

test("a base in the same registry is mounted, and a result is made again once its image is deleted", async () => {
  const folder = tempFolder(functionWith(2));
  const again = () => built(folder, "scale.ts", "--target-image", `${open.address}/scale:v1`);
  await open.takeUploads();
  const { digest } = (await again()).metrics.image;
  expect([(await open.takeUploads()).length, (await again()).reused]).toEqual([2, true]);

  expect((await fetch(`http://${open.address}/v2/scale/manifests/${digest}`, { method: "DELETE" })).status).toBe(202);

  expect(await again()).toMatchObject({ reused: false, metrics: { image: { digest } } });
  expect(await runImage(`${open.address}/scale:v1`, ARGUMENTS)).toBe("3 1.10 1000");
});

test.each(["layer", "buildah"])("an archive from the %s builder runs", async (name) => {
  const folder = tempFolder(functionWith(6));
  const { outputs } = await built(
    folder,
    "scale.ts",
    "--builder",
    name,
    "--target-image",
    `scale-${name}:v1`,
    "--image-archive",
  );
  expect(await runImage(`oci-archive:${outputs.archive}`, ARGUMENTS)).toBe("9 1.10 1000");
});

test("buildah builds a function from its Dockerfile, and the image that the component names runs", async () => {
  const folder = tempFolder(functionWith(8));
  await built(folder, "scale.ts", "--builder", "buildah", "--target-image", `${open.address}/by-buildah:v1`);
  expect(await runImage(imageIn(folder), ARGUMENTS)).toBe("12 1.10 1000");
});

const FROM = "ARG BASE_IMAGE\nFROM $BASE_IMAGE\n";
const viaBuildah = (name: string) => ["--builder", "buildah", "--target-image", `${open.address}/${name}:v1`];

test("buildah builds a Dockerfile with its context, less what is ignored, to the same digest each time", async () => {
  const files = {
    Dockerfile: `${FROM}ARG NOTE\nENV NOTE=$NOTE\nCOPY . /app\nRUN ["/app/list.cjs"]\nENTRYPOINT ["node", "/app/list.cjs"]\n`,
    ".dockerignore": ".env\nDockerfile\n.dockerignore\n",
    ".env": "secret",
    "data/rows.csv": "",
    "list.cjs": `#!/usr/local/bin/node
const fs = require("fs");
if (process.argv[2]) fs.mkdirSync("/out/deep"), fs.writeFileSync(process.argv[2], process.env.NOTE + " " + fs.readdirSync("/app"));`,
  };
  const make = () => {
    const folder = tempFolder(files);
    chmodSync(`${folder}/list.cjs`, 0o755);
    return built(folder, "Dockerfile", ...viaBuildah("listing"), "--build-args", "NOTE=a;b");
  };
  const { outputs } = await make();
  expect(await runImage(outputs.image, ["/out/deep/result"])).toBe("a;b data,list.cjs");
  expect((await make()).outputs.image).toBe(outputs.image);
});

test.each([
  ["build-failed", "console.error('no such', 'package'); process.exit(3)", "600", "no such package"],
  ["build-timed-out", "setTimeout(() => {}, 600000)", "4", "stopped after 4 s"],
])("%s is an error with the end of buildah's log, and yields nothing", async (code, script, timeout, words) => {
  const folder = tempFolder({ Dockerfile: `${FROM}RUN ["node", "-e", "${script}"]\n` });
  const { status, stdout, stderr } = await command(folder, "Dockerfile", ...viaBuildah("broken"), "--timeout", timeout);
  expect([status, existsSync(`${folder}/out/image.txt`)]).toEqual([1, false]);
  expect(stdout + stderr).toContain(code);
  expect(stdout + stderr).toContain(words);
});
