/** Runs before each test file, and keeps the first document that is written in each format. */
import type { Objects } from "../../../shared/ports/objects.js";
import type { StoredFormat } from "../../../shared/stored/index.js";
import { documentName } from "../history.js";
import { anonymous, keep } from "./keep.js";

for (const root of ["../../..", "../../../dist"]) {
  const { prototype }: typeof StoredFormat = (await import(`${root}/shared/stored/index.js`)).StoredFormat;
  const { write } = prototype;
  prototype.write = function (objects, ...rest) {
    const keeping: Objects["write"] = (uri, content, options) => {
      keep(`documents/${documentName(this.name, this.format)}`, anonymous(String(content)));
      return objects.write(uri, content, options);
    };
    return write.call(this, { write: keeping } as Objects, ...rest);
  };
}
