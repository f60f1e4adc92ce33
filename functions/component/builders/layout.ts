/** How a function sits in its image. The layer builder and the Dockerfile both follow this. */
import { formatReference, parseReference } from "../../../shared/containers/reference.js";
import { DEFAULT_BASE_IMAGE } from "./options.js";

export const PROGRAM = "main.mjs";
export const PROGRAM_FOLDER = "/trainyard";
/** What starts the function, for the image's entry point and the component's command. */
export const COMMAND = ["node", `${PROGRAM_FOLDER}/${PROGRAM}`];
/** A number, so that Kubernetes can tell that it is not root. It is the user `node` of Node's own images. */
export const USER = "1000:1000";

export function functionDockerfile(baseImage = DEFAULT_BASE_IMAGE): string {
  return [
    `ARG BASE_IMAGE=${formatReference(parseReference(baseImage))}`,
    "FROM $BASE_IMAGE",
    `COPY ${PROGRAM} ${PROGRAM_FOLDER}/${PROGRAM}`,
    `USER ${USER}`,
    `ENTRYPOINT ${JSON.stringify(COMMAND)}`,
    "",
  ].join("\n");
}
