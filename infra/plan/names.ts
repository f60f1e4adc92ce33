import { digest } from "../../shared/digest/index.js";
import type { StackImages } from "../../shared/settings/images.js";
import { resourceName, type StackSettings } from "../../shared/settings/stack.js";

type Named = Pick<StackSettings, "name" | "project">;

/** Topics that only Google's services publish to. */
export const PLUMBING_TOPICS = { uploads: "uploads", deadLetters: "dead-letters" } as const;

/** Cloud Run gives a service its predictable URL only if SERVICE-PROJECT_NUMBER fits a DNS label of 63 characters. */
export const MAX_SERVICE_NAME = 49;

const MAX_ACCOUNT_ID = 30;

/** Bucket names are global, so the project is part of them. */
export function bucketName(stack: Named, purpose: string): string {
  return `${stack.project}-${resourceName(stack, purpose)}`;
}

export function datasetName(stack: Named): string {
  return resourceName(stack, "scratch").replaceAll("-", "_");
}

export const IMAGE_BUILDER = "image-builder";

export function imageRepository(stack: Named): string {
  return resourceName(stack, "components");
}

export function imageSettings(stack: Named & { region: string }): StackImages {
  return {
    registry: `${stack.region}-docker.pkg.dev`,
    path: `${stack.project}/${imageRepository(stack)}`,
    bucket: bucketName(stack, "builds"),
    builder: `${accountId(stack, IMAGE_BUILDER)}@${stack.project}.iam.gserviceaccount.com`,
  };
}

export function accountId(stack: Named, name: string): string {
  const id = resourceName(stack, name);
  return id.length <= MAX_ACCOUNT_ID ? id : `${id.slice(0, MAX_ACCOUNT_ID - 7)}-${digest(id, 6)}`;
}
