import { type Repository, repositoryName } from "../containers/reference.js";
import { InputError } from "../errors/index.js";
import type { StackSettings } from "./stack.js";

export type StackImages = NonNullable<StackSettings["images"]>;

export function imagesOf({ images }: StackSettings): StackImages {
  if (images) return images;
  throw new InputError("no-image-repository", "This stack has no repository for images", {
    fix: 'Add "component" to the stack\'s pipelines, and run pulumi up.',
  });
}

export function mustBeOurs(stack: StackSettings, repository: Repository): void {
  const ours = repositoryName(imagesOf(stack));
  if (repositoryName(repository).startsWith(`${ours}/`)) return;
  throw new InputError("forbidden-image", `This stack may not push to ${repositoryName(repository)}`, {
    fix: `Give a name with no registry, such as scorer:v1. It goes under ${ours}.`,
  });
}
