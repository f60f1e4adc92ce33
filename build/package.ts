/** What a package needs beyond the quick build: the functions' archive and the type declarations. */
import { fileURLToPath } from "node:url";
import { writeArchive } from "./archive/index.js";
import { writeDeclarations } from "./declarations.js";

const root = fileURLToPath(new URL("../../", import.meta.url));

await writeArchive(root);
writeDeclarations(root);
