import { z } from "zod";
import { NAME_FIX, referenceProblem } from "../../../shared/containers/reference.js";
import { grouped, option } from "../../../shared/define/options.js";

export const DEFAULT_BASE_IMAGE = "docker.io/library/node:22-slim";

function imageName(flag: string): z.ZodString {
  return z.string().check(({ value, issues }) => {
    const problem = referenceProblem(value);
    if (problem)
      issues.push({ code: "custom", input: value, message: `${flag} ${problem}`, params: { fix: NAME_FIX } });
  });
}

export const imageOptions = grouped("The image", {
  targetImage: option(imageName("--target-image").optional(), {
    description:
      "The image to build and push. Without it, nothing is built. In the cloud it is a name in the stack's repository, and defaults to the component's.",
    placeholder: "REF",
  }),
  baseImage: option(imageName("--base-image").optional(), {
    description: `The image that a function is added to, with node on its PATH. Unless given, ${DEFAULT_BASE_IMAGE}. A Dockerfile gets it as the build argument BASE_IMAGE.`,
    placeholder: "REF",
  }),
  builder: option(z.enum(["auto", "layer", "cloud-build", "docker", "podman", "buildah", "none"]).default("auto"), {
    description:
      "What builds the image. With auto, a function becomes one layer on its base, with no daemon, and a Dockerfile goes to Cloud Build in the cloud, or else to the first of docker, podman and buildah that is installed.",
  }),
  platform: option(
    z
      .string()
      .regex(/^linux\/[a-z0-9]+(\/v[0-9]+)?$/, "must be like linux/amd64 or linux/arm/v7")
      .default("linux/amd64"),
    { description: "The kind of machine that will run the image.", placeholder: "OS/ARCH" },
  ),
  imageArchive: option(z.boolean().default(false), {
    description: "Write the image to image.tar, an OCI archive, and push nothing.",
  }),
  buildArgs: option(
    z
      .array(
        z.string().regex(/^[A-Za-z_]\w*=[^\0]*$/, "must be NAME=VALUE. For a value with a comma, use a request file"),
      )
      .default([]),
    {
      description:
        "Values for a Dockerfile's ARG lines. They are stored with the run, so they are no place for secrets.",
      placeholder: "NAME=VALUE,...",
    },
  ),
  timeout: option(z.int().min(1).max(86_400).default(600), {
    description: "Stop a build that takes longer than this many seconds.",
  }),
});

export type ImageOptions = z.infer<z.ZodObject<typeof imageOptions>>;
