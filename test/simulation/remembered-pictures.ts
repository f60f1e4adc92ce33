/** Import this first. Decoding and comparing pictures would be most of a seed's cost. */
import { vi } from "vitest";

vi.mock(import("../../shared/pictures/index.js"), async (original) => {
  const [real, { remembered }] = await Promise.all([original(), import("./memo.js")]);
  return {
    ...real,
    inspectPicture: remembered(real.inspectPicture),
    readPixels: remembered(real.readPixels),
    thumbnail: remembered(real.thumbnail),
    findLookAlikes: remembered(real.findLookAlikes),
  };
});
