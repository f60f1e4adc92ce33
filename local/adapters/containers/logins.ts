/** What `docker login` and `podman login` have saved. No error here quotes a file or a helper, as either may hold a secret. */
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { DOCKER_HUB, type Repository, repositoryName } from "../../../shared/containers/reference.js";
import type { Login } from "../../../shared/containers/registry/auth.js";
import { readSmallText } from "../../../shared/containers/text.js";
import { hasCode, InputError } from "../../../shared/errors/index.js";
import { shellWord } from "../../../shared/summary/index.js";

const text = z.string().nullish();
/** The end of a program's name, and so no path. */
const helperName = z.string().regex(/^[^/\\\p{Cc}]{0,100}$/u);
const config = z.object({
  auths: z
    .record(z.string(), z.object({ auth: text, username: text, password: text, identitytoken: text }).nullable())
    .nullish(),
  credHelpers: z.record(z.string(), helperName).nullish(),
  credsStore: helperName.nullish(),
});
type Config = z.infer<typeof config>;

const helperAnswer = z.object({ Username: z.string(), Secret: z.string() });

/** The name under which Docker keeps its own registry's login. */
const HUB_SERVER = "https://index.docker.io/v1/";
const HELPER_TIMEOUT_MS = 120_000;

export async function savedLogin(repository: Repository, env: NodeJS.ProcessEnv): Promise<Login | undefined> {
  for (const file of loginFiles(env)) {
    const saved = await readConfig(file);
    const login = saved && ((await fromHelper(saved, repository, env)) ?? fromAuths(saved, repository));
    if (login) return login;
  }
  return undefined;
}

/** If the environment names any, the usual ones are not read. */
function loginFiles({ REGISTRY_AUTH_FILE, DOCKER_CONFIG, XDG_RUNTIME_DIR }: NodeJS.ProcessEnv): string[] {
  const named = [REGISTRY_AUTH_FILE, DOCKER_CONFIG && join(DOCKER_CONFIG, "config.json")].flatMap((file) => file || []);
  if (named.length > 0) return named;
  return [
    join(homedir(), ".docker", "config.json"),
    join(XDG_RUNTIME_DIR ? join(XDG_RUNTIME_DIR, "containers") : `/run/containers/${process.getuid?.()}`, "auth.json"),
    join(homedir(), ".config", "containers", "auth.json"),
  ];
}

async function readConfig(file: string): Promise<Config | undefined> {
  try {
    return config.parse(JSON.parse((await readSmallText(file, file, "bad-docker-config")).trim() || "{}"));
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (hasCode(error, "ENOENT", "ENOTDIR", "EACCES")) return undefined;
    throw new InputError("bad-docker-config", `${file} is not a readable Docker configuration`, {
      fix: "Mend its JSON and save it as UTF-8, or remove it and sign in again.",
    });
  }
}

/** Docker's keys may be web addresses, and Podman's may name a part of a registry. */
function scopeOf(key: string): string {
  const scope = /^https?:\/\/([^/]*)/.exec(key)?.[1] ?? key.replace(/\/$/, "");
  return scope.replace(/^(index|registry-1)\.docker\.io(?=$|\/)/, DOCKER_HUB);
}

/** The entry with the longest scope that covers the repository. */
function nearest<T>(entries: Record<string, T> | null | undefined, repository: Repository): T | undefined {
  const covering = Object.entries(entries ?? {}).filter(([key]) =>
    `${repositoryName(repository)}/`.startsWith(`${scopeOf(key)}/`),
  );
  return covering.sort(([a], [b]) => scopeOf(b).length - scopeOf(a).length)[0]?.[1];
}

function fromAuths({ auths }: Config, repository: Repository): Login | undefined {
  const { auth, username, password, identitytoken } = nearest(auths, repository) ?? {};
  if (identitytoken) return { identityToken: identitytoken };
  if (!auth) return username && password ? { username, password } : undefined;
  const [name = "", ...rest] = Buffer.from(auth, "base64").toString().split(":");
  return { username: name, password: rest.join(":") };
}

async function fromHelper(saved: Config, repository: Repository, env: NodeJS.ProcessEnv): Promise<Login | undefined> {
  const helper = nearest(saved.credHelpers, repository) ?? saved.credsStore;
  if (!helper) return undefined;
  const program = `docker-credential-${helper}`;
  const server = repository.registry === DOCKER_HUB ? HUB_SERVER : repository.registry;
  const { error, output } = await new Promise<{ error: unknown; output: string }>((resolve) => {
    const child = execFile(program, ["get"], { env, timeout: HELPER_TIMEOUT_MS }, (error, output) =>
      resolve({ error, output }),
    );
    child.stdin?.on("error", () => {}).end(server);
  });
  if (error && /credentials not found/i.test(output)) return undefined;
  try {
    if (error) throw error;
    const { Username: username, Secret: secret } = helperAnswer.parse(JSON.parse(output));
    if (!secret) return undefined;
    return username === "<token>" ? { identityToken: secret } : { username, password: secret };
  } catch {
    const isMissing = hasCode(error, "ENOENT");
    throw new InputError(
      "credential-helper",
      `${program} ${isMissing ? "is not installed" : `gave no login for ${server}`}`,
      {
        fix: isMissing
          ? "Put it on the PATH, or take it out of the Docker configuration."
          : `Run "echo ${shellWord(server)} | ${shellWord(program)} get" to see why, and sign in again.`,
      },
    );
  }
}
