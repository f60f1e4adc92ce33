import { z } from "zod";
import { grouped, option } from "../../shared/define/options.js";
import { commonOptions } from "../../shared/define/pipeline.js";
import { imageOptions } from "./builders/options.js";

const text = z.string().min(1);

export const componentRequest = z.strictObject({
  pipeline: z.literal("component"),
  source: option(text, {
    description: "A TypeScript file, a Dockerfile, or a folder or archive (zip, tar.gz) that holds one.",
    location: true,
  }),
  out: option(text, {
    description: "The folder for component.yaml, main.mjs, the Dockerfile and the report.",
    placeholder: "DIR",
    location: true,
  }),
  export: option(text.optional(), {
    description: "The exported function to use, if not the default export.",
    placeholder: "NAME",
  }),
  name: option(text.max(200).optional(), {
    description: "The component's name. Unless given, the function's, or else its file's.",
    placeholder: "NAME",
  }),
  ir: option(z.boolean().default(false), {
    description: "Also write component.ir.yaml, the component in the format of Kubeflow Pipelines 2.",
  }),
  ...grouped("The source", {
    entry: option(text.optional(), {
      description: "In a folder or an archive, the path of the TypeScript file or the Dockerfile.",
      placeholder: "PATH",
    }),
    root: option(text.optional(), {
      description:
        "For a file, the folder that it may import from, or a Dockerfile's context. Unless given, the nearest with a package.json or a tsconfig.json, or the Dockerfile's own.",
      placeholder: "DIR",
      location: true,
    }),
  }),
  ...imageOptions,
  ...commonOptions,
});
export type ComponentRequest = z.infer<typeof componentRequest>;

/** The request as steps see it, with what `prepare` found in the source. */
export const preparedRequest = componentRequest.extend({
  prepared: z.discriminatedUnion("kind", [
    /** `digest` names what was compiled, which waits in scratch. `target` is as given, and stands if nothing is built. */
    z.object({ kind: z.literal("function"), digest: z.string(), target: z.string().optional() }),
    /** `dockerfile` is a path from the source's root, and `digest` is the whole context's. */
    z.object({ kind: z.literal("dockerfile"), dockerfile: z.string(), digest: z.string() }),
  ]),
});
export type PreparedRequest = z.infer<typeof preparedRequest>;
