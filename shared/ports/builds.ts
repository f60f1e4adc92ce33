import type { BuildContext } from "../containers/context.js";

/** What to make of a build context. */
export interface Recipe {
  /** The Dockerfile's path inside the context. */
  dockerfile: string;
  /** The image's full name. */
  tag: string;
  platform: string;
  /** Each as NAME=VALUE. */
  buildArgs: readonly string[];
  timeoutSeconds: number;
}

export type BuildState =
  | { state: "running"; createdMs: number }
  | { state: "succeeded"; digest: string }
  | { state: "failed" | "timed-out"; reason: string };

/** Cloud Build. A `key` names a staged context, and tags the build that is made from it. */
export interface Builds {
  isStaged(key: string): Promise<boolean>;
  /** Takes a gzipped tar. One that is there already stays. */
  stage(key: string, archive: AsyncIterable<Buffer>): Promise<void>;
  unstage(key: string): Promise<void>;
  /** The name of a build with this key. */
  find(key: string): Promise<string | undefined>;
  /** Each call starts a build, even one that seems to fail. */
  create(key: string, recipe: Recipe): Promise<string>;
  state(name: string): Promise<BuildState>;
  /** Succeeds too if the build has ended. */
  cancel(name: string): Promise<void>;
  /** The log's last lines. They arrive some seconds late. */
  logTail(name: string, lines: number): Promise<string[]>;
}

export const ENGINES = ["docker", "podman", "buildah"] as const;
export type EngineName = (typeof ENGINES)[number];

export interface EngineJob extends Recipe {
  engine: EngineName;
  context: BuildContext;
  /** The base image, where the request names one. */
  base?: string;
  /** Where to write an OCI archive, in place of a push. */
  archive?: string;
}

export type EngineResult =
  { state: "succeeded"; digest: string } | { state: "failed" | "timed-out"; reason: string; log: string[] };

/** The programs on this machine that build a Dockerfile. */
export interface Engines {
  installed(): Promise<EngineName[]>;
  build(job: EngineJob): Promise<EngineResult>;
}
