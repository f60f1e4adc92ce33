import pMap from "p-map";
import { sum } from "../../../../shared/collections/index.js";
import { formatReference, type ImageReference } from "../../../../shared/containers/reference.js";
import type { Registries } from "../../../../shared/ports/containers.js";
import { counted } from "../../../../shared/text/index.js";
import type { BuiltImage } from "../builder.js";
import type { Image, ImageBlob } from "./image.js";

const AT_ONCE = { concurrency: 4 };

export interface Push {
  image: Image;
  base: ImageReference;
  target: ImageReference;
  registries: Registries;
  note(line: string): void;
}

/** The manifest goes last, so a tag never names an image that is not whole. */
export async function push(job: Push): Promise<Pick<BuiltImage, "reused" | "blobs">> {
  const { image, base, target, registries, note } = job;
  const canMount = ({ isFromBase }: ImageBlob): boolean => isFromBase && base.registry === target.registry;

  note(`Asking ${target.registry} which blobs it has`);
  const held = await pMap(image.blobs, ({ digest }) => registries.hasBlob(target, digest), AT_ONCE);
  const lacking = image.blobs.filter((_, index) => !held[index]);

  const uploaded: ImageBlob[] = [];
  const send = async (blob: ImageBlob): Promise<void> => {
    note(`Sending ${blob.digest} (${counted(blob.size, "byte")})`);
    const how = await registries.putBlob(target, blob, blob.content, canMount(blob) ? base : undefined);
    if (how === "uploaded") uploaded.push(blob);
    note(`${blob.digest} is ${how}`);
  };
  await pMap(lacking, send, AT_ONCE);
  // A registry with immutable tags may refuse even the manifest that a tag already has.
  if (lacking.length > 0 || (await registries.digestOf(target)) !== image.manifest.digest) {
    note(`Writing the manifest of ${formatReference(target)}`);
    await registries.putManifest(target, image.manifest);
  }

  return {
    reused: lacking.length === 0,
    blobs: {
      uploaded: uploaded.length,
      uploadedBytes: sum(uploaded.map(({ size }) => size)),
      mounted: lacking.length - uploaded.length,
      present: image.blobs.length - lacking.length,
    },
  };
}
