import { constants, createReadStream } from "node:fs";
import { access, readFile } from "node:fs/promises";
import { delimiter, isAbsolute, join } from "node:path";
import { copyContext, withFolder } from "../../../shared/containers/context.js";
import {
  ENGINES,
  type EngineJob,
  type EngineName,
  type EngineResult,
  type Engines,
} from "../../../shared/ports/builds.js";
import type { Objects } from "../../../shared/ports/objects.js";
import { commandsFor, REPRODUCIBLE, type Workplace } from "./commands.js";
import { Transcript } from "./program.js";

/** The engines port on whichever of docker, podman and buildah are on the PATH. */
export class LocalEngines implements Engines {
  constructor(
    private readonly objects: Objects,
    private readonly env: NodeJS.ProcessEnv,
    /** Ends the engine, and the build then throws this signal's reason. */
    private readonly stop?: AbortSignal,
  ) {}

  async installed(): Promise<EngineName[]> {
    const paths = await Promise.all(ENGINES.map((engine) => this.pathOf(engine)));
    return ENGINES.filter((_, index) => paths[index]);
  }

  /** The engine gets a copy of the context, so that it builds from the very files that Cloud Build would. */
  build(job: EngineJob): Promise<EngineResult> {
    const deadline = AbortSignal.timeout(job.timeoutSeconds * 1000);
    const transcript = new Transcript(
      { ...REPRODUCIBLE, ...this.env },
      AbortSignal.any([deadline, ...(this.stop ? [this.stop] : [])]),
    );
    const failed = (reason: string): EngineResult => ({
      state: deadline.aborted ? "timed-out" : "failed",
      reason,
      log: transcript.lines,
    });
    return withFolder({}, async (folder) => {
      const place = {
        context: join(folder, "context"),
        archive: join(folder, "image.tar"),
        digestFile: join(folder, "digest"),
      };
      const program = (await this.pathOf(job.engine)) ?? job.engine;
      await copyContext(job.context, place.context);
      for (const args of commandsFor(job, place)) {
        const ending = await transcript.run(program, args);
        this.stop?.throwIfAborted();
        if (ending) return failed(`${job.engine} ${args[0]} ${ending}`);
      }
      const digest = (await reportOf(job, place, transcript)).match(/sha256:[0-9a-f]{64}/)?.[0];
      if (!digest)
        return failed(`${job.engine} gave no digest${job.archive ? ". An OCI archive needs Docker 25 or later" : ""}`);
      if (job.archive) await this.objects.write(job.archive, createReadStream(place.archive));
      return { state: "succeeded", digest };
    });
  }

  private async pathOf(engine: EngineName): Promise<string | undefined> {
    for (const folder of (this.env.PATH ?? "").split(delimiter).filter(isAbsolute)) {
      const path = join(folder, process.platform === "win32" ? `${engine}.exe` : engine);
      if (
        await access(path, constants.X_OK).then(
          () => true,
          () => false,
        )
      )
        return path;
    }
    return undefined;
  }
}

/** The text in which the engine says what it made. */
async function reportOf({ engine, archive }: EngineJob, place: Workplace, { lines }: Transcript): Promise<string> {
  if (engine !== "docker") return readFile(place.digestFile, "utf8").catch(() => "");
  if (!archive) return lines.findLast((line) => /: digest: sha256:\w+ size: \d+$/.test(line)) ?? "";
  const { list } = await import("tar/list");
  const index: Buffer[] = [];
  await list({ file: place.archive, onReadEntry: (entry) => entry.on("data", (chunk) => index.push(chunk)) }, [
    "index.json",
  ]);
  return Buffer.concat(index).toString();
}
