import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { functionDockerfile } from "../../../functions/component/builders/layout.js";
import { formatReference, parseReference, referenceProblem } from "../../../shared/containers/reference.js";
import { usualOrigin } from "../../../shared/containers/registry/index.js";
import { aRegistry, failureOf, machine, settle } from "./support.js";

const DIGEST = `sha256:${"a".repeat(64)}`;

describe("image names", () => {
  test.each([
    ["node", "docker.io/library/node"],
    ["node:22-slim", "docker.io/library/node:22-slim"],
    ["team/add:V1.0_x", "docker.io/team/add:V1.0_x"],
    ["index.docker.io/node", "docker.io/library/node"],
    ["localhost/add", "localhost/add"],
    ["localhost:5000", "docker.io/library/localhost:5000"],
    ["[::1]:5000/a__b/c--d:1", "[::1]:5000/a__b/c--d:1"],
    [`Example.ORG:8443/a/b:v1@${DIGEST}`, `example.org:8443/a/b:v1@${DIGEST}`],
  ])("%s is %s", (text, full) => {
    expect(formatReference(parseReference(text))).toBe(full);
  });

  test.each([
    ...["", "Add", "a b", "-a", "a/", "a//b", "a/../b", "a:", "a:-1", "a:b:c", "a@", "a@sha256:12", "a\n", "a:1\n"],
    ...["node\nRUN id", "a;b", "$(a)", "https://example.org/a", "me@example.org/a", "host:99999/a", "a".repeat(256)],
  ])("%j is refused", (text) => {
    expect(() => parseReference(text)).toThrow("is not an image name");
    expect(() => functionDockerfile(text)).toThrow("is not an image name");
  });

  test("whatever passes is inert in a Dockerfile and in a command, and reads back the same", () => {
    const piece = fc.constantFrom("a", "b1", "a", ".", "/", ":", "-", "_", "@", " ", "\n", "$", '"', "localhost", "Z");
    const names = fc.array(piece, { minLength: 1, maxLength: 5 }).map((pieces) => pieces.join(""));
    const check = (text: string) => {
      fc.pre(!referenceProblem(text));
      const full = formatReference(parseReference(text));
      expect(full).toMatch(/^[a-z0-9][\w./:-]*$/);
      expect(parseReference(full)).toEqual(parseReference(text));
    };
    fc.assert(fc.property(names, check), { numRuns: 300, seed: 1 });
  });

  test.each([
    ["127.0.0.1:5000", "http://127.0.0.1:5000"],
    ["localhost", "http://localhost"],
    ["localhost.example.org", "https://localhost.example.org"],
    ["127.0.0.1.example.org", "https://127.0.0.1.example.org"],
    ["10.0.0.1:5000", "https://10.0.0.1:5000"],
    ["docker.io", "https://registry-1.docker.io"],
  ])("%s is reached as %s", (registry, origin) => {
    expect(usualOrigin(registry, false)).toBe(origin);
  });
});

describe("a request on one machine", () => {
  test("with no target, or with no builder, builds nothing and asks no registry", async () => {
    const registry = await aRegistry();
    const baseImage = registry.putBase();
    for (const given of [{}, { targetImage: `${registry.address}/add`, builder: "none" as const }]) {
      expect(await settle({ ...given, baseImage }, "function", machine())).toMatchObject({
        targetImage: undefined,
        baseImage,
      });
    }
    expect(registry.requests).toEqual([]);
  });

  test("gets the layer builder for a function, a tag, and its base's digest", async () => {
    const registry = await aRegistry();
    const baseImage = registry.putBase();
    expect(await settle({ baseImage, targetImage: `${registry.address}/add` }, "function", machine())).toMatchObject({
      builder: "layer",
      targetImage: `${registry.address}/add:latest`,
      baseImage: `${baseImage}@${registry.store.manifest("node", "base")?.digest}`,
    });
  });

  test.each([
    ["function", { imageArchive: true }, "needs an image to be built"],
    ["function", { targetImage: "add:v1" }, "names no registry"],
    ["function", { targetImage: `localhost/add@${DIGEST}` }, "has a digest"],
    ["function", { targetImage: "localhost/add", buildArgs: ["A=1"] as string[] }, "only for a Dockerfile"],
    ["dockerfile", { targetImage: "localhost/add", builder: "layer" }, "cannot run a Dockerfile"],
    ["dockerfile", { targetImage: "localhost/add", builder: "cloud-build" }, "needs a deployed stack"],
  ] as const)("for a %s with %j is refused", async (kind, given, message) => {
    const failure = await failureOf(settle({ ...given, baseImage: `localhost/node@${DIGEST}` }, kind, machine()));
    expect(failure).toMatchObject({ kind: "input", message: expect.stringContaining(message) });
  });
});
