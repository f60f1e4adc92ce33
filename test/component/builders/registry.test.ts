import { randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { collect } from "../../../shared/collections/index.js";
import { mustBeSafe } from "../../../shared/containers/registry/wire.js";
import type { Received } from "../../stand-ins/http.js";
import type { RegistryOptions } from "../../stand-ins/registry/index.js";
import { aFunction, aRegistry, basic, begin, build, failureOf, machine, toEnd } from "./support.js";

const LOGIN = "ada:open:sesame";
const onlyAda = (login: string | undefined) => login === LOGIN;

/** A base with one large layer in one registry, and a target in another. */
async function setUp(from?: RegistryOptions, to?: RegistryOptions) {
  const [source, target] = [await aRegistry(from), await aRegistry(to)];
  const options = {
    baseImage: source.putBase("node", { layers: [randomBytes(300_000)] }),
    targetImage: `${target.address}/add:v1`,
  };
  const { manifest, layers } = source.store.image("node", "base");
  const isLayer = ({ method, url }: Received) => method === "GET" && url.pathname.endsWith(manifest.layers[0].digest);
  return {
    source,
    target,
    options,
    isLayer,
    isCopied: () => target.store.image("add", "v1").layers[0]?.equals(layers[0] as Buffer),
  };
}

describe("signing in", () => {
  test.each(["basic", "token"] as const)(
    "by %s pushes, and leaves the secret in no state, result or other registry",
    async (auth) => {
      const { source, target, options, isCopied } = await setUp({ auth: "token" }, { auth, allows: onlyAda });
      const context = machine({ auths: { [target.address]: basic(LOGIN) } });

      const built = await build(context, "one", options);

      expect(isCopied()).toBe(true);
      const stored = await Promise.all(
        (await collect(context.objects.list(""))).map(({ uri }) => context.objects.read(uri)),
      );
      const seen = JSON.stringify([
        built,
        stored.map(String),
        source.requests.map(({ headers, url }) => [headers, url]),
      ]);
      for (const secret of ["sesame", basic(LOGIN).auth, ...target.tokens.keys()]) expect(seen).not.toContain(secret);
    },
  );

  test("with an identity token asks for an access token by OAuth", async () => {
    const { target, options, isCopied } = await setUp({}, { auth: "token", allows: (login) => login === "refresh" });
    await build(machine({ auths: { [target.address]: { identitytoken: "refresh" } } }), "one", options);
    expect(isCopied()).toBe(true);
  });

  test("happens again when a token expires in the middle of an upload", async () => {
    const { target, options, isCopied } = await setUp({}, { auth: "token" });
    let expiries = 1;
    target.intercept = ({ body }, usual) => {
      if (body.length > 100_000 && expiries-- > 0) target.tokens.clear();
      return usual();
    };
    await build(machine(), "one", options);
    expect([isCopied(), expiries < 0]).toEqual([true, true]);
  });

  test.each([
    ["basic", {}],
    ["basic", basic("ada:wrong-secret")],
    ["token", basic("ada:wrong-secret")],
  ] as const)("by %s with %j is refused, with the command that mends it", async (auth, login) => {
    const { target, options } = await setUp({}, { auth, allows: onlyAda });
    const failure = await failureOf(build(machine({ auths: { [target.address]: login } }), "one", options));
    expect(failure).toMatchObject({
      kind: "permanent",
      code: "registry-denied",
      fix: expect.stringContaining(`docker login ${target.address}`),
    });
    expect(failure.message).toMatch(/Cannot push to \S+add: .*The end of its log:\n {2}Reading /s);
    expect(JSON.stringify(failure)).not.toContain("wrong-secret");
  });

  test("covers the base too in a mount, and a base that may not be mounted is copied", async () => {
    const registry = await aRegistry({ auth: "token" });
    const options = (name: string) => ({ baseImage: registry.putBase(), targetImage: `${registry.address}/${name}` });
    expect((await build(machine(), "one", options("a"))).blobs).toMatchObject({ mounted: 2, uploaded: 2 });

    registry.intercept = ({ url }, usual) => (url.searchParams.has("mount") ? { status: 403 } : usual());
    expect((await build(machine(), "one", options("b"))).blobs).toMatchObject({ mounted: 0, uploaded: 4 });
  });
});

describe("another host", () => {
  test("that a download or an upload is sent on to gets no credentials", async () => {
    const { source, target, options, isLayer, isCopied } = await setUp({ auth: "basic" }, { auth: "basic" });
    const store = await aRegistry();
    for (const [key, bytes] of source.store.blobs) store.store.blobs.set(key, bytes);
    const moved = ({ url }: Received) => ({
      status: 307,
      headers: { location: `http://${store.address}${url.pathname}` },
    });
    source.intercept = (request, usual) =>
      isLayer(request) && request.headers.authorization ? moved(request) : usual();
    target.intercept = (request, usual) =>
      request.method === "POST" && request.headers.authorization ? moved(request) : usual();
    store.intercept = (request, usual) => {
      if (request.method === "PUT") target.store.putBlob("add", request.body);
      return usual();
    };

    await build(machine({ auths: { [source.address]: basic(LOGIN), [target.address]: basic(LOGIN) } }), "one", options);

    expect(isCopied()).toBe(true);
    expect(new Set(store.requests.map(({ method }) => method))).toEqual(new Set(["GET", "POST", "PUT"]));
    expect(store.requests.flatMap(({ headers }) => headers.authorization ?? [])).toEqual([]);
  });

  test("that asks for a sign-in after a redirect gets none, and its signed address is not shown", async () => {
    const { source, options, isLayer } = await setUp();
    const store = await aRegistry({ auth: "token" });
    const location = (url: URL) => `http://${store.address}${url.pathname}?signature=signed`;
    source.intercept = (request, usual) =>
      isLayer(request) ? { status: 302, headers: { location: location(request.url) } } : usual();

    const failure = await failureOf(build(machine({ auths: { [source.address]: basic(LOGIN) } }), "one", options));

    expect([failure.code, store.tokens.size, failure.message.includes("signed")]).toEqual([
      "registry-denied",
      0,
      false,
    ]);
  });

  test.each([
    ["https://registry.invalid", "http://store.invalid/"],
    ["https://registry.invalid", "http://127.0.0.1/"],
    ["http://127.0.0.1:5000", "http://store.invalid/"],
    ["http://127.0.0.1:5000", "file:///blob"],
  ])("is not reached from %s as %s", (origin, url) => {
    expect(() => mustBeSafe(new URL(url), origin)).toThrow("is not HTTPS");
  });
});

describe("faults", () => {
  test("a 503, a 429 and a broken connection are outlasted at every call", async () => {
    const { source, target, options, isCopied } = await setUp();
    for (const registry of [source, target]) {
      const seen = new Map<string, number>();
      registry.intercept = ({ method, url, body }, usual) => {
        if (method === "POST") return usual();
        const key = `${method} ${body.length || url.pathname}`;
        const count = (seen.get(key) ?? 0) + 1;
        seen.set(key, count);
        return (
          [{ status: 503 }, { status: 429 }, { status: 502, body: Buffer.alloc(9), cutAfter: 3 }][count - 1] ?? usual()
        );
      };
    }
    await build(machine(), "one", options);
    expect(isCopied()).toBe(true);
  });

  test.each([true, false])(
    "a download that breaks goes on where it stopped, whether ranges work is %s",
    async (hasRanges) => {
      const { source, options, isLayer, isCopied } = await setUp();
      const cuts = [100_000, 150_000];
      source.intercept = (request, usual) => {
        if (!isLayer(request)) return usual();
        if (!hasRanges) delete request.headers.range;
        return { ...usual(), cutAfter: cuts.shift() };
      };
      await build(machine(), "one", options);
      expect([isCopied(), source.requests.filter(isLayer).length]).toEqual([true, 3]);
    },
  );

  test.each([false, true])(
    "a layer with the wrong bytes is an error, and with imageArchive %s leaves no image",
    async (imageArchive) => {
      const { source, target, options, isLayer } = await setUp();
      source.intercept = (request, usual) =>
        isLayer(request) ? { status: 200, body: Buffer.from(usual().body as Buffer).fill(0, 9, 99) } : usual();
      const context = machine();

      expect((await failureOf(build(context, "one", { ...options, imageArchive }))).code).toBe("digest-mismatch");
      expect(target.store.manifests.size).toBe(0);
      expect((await collect(context.objects.list(""))).filter(({ uri }) => uri.endsWith(".tar"))).toEqual([]);
    },
  );

  test("a manifest with the wrong bytes is an error", async () => {
    const { source, options } = await setUp();
    source.intercept = ({ method }, usual) => ({ ...usual(), ...(method === "GET" && { body: { layers: [] } }) });
    expect((await failureOf(build(machine(), "one", options))).code).toBe("digest-mismatch");
  });

  test("an outage is left to the workflow, whose next call sends only what is left", async () => {
    const { target, options } = await setUp();
    const context = machine();
    const call = await begin(context, await aFunction(context), options);
    target.intercept = ({ url }, usual) => (url.pathname.includes("manifests") ? { status: 503 } : usual());
    expect((await failureOf(call())).kind).toBe("transient");

    target.intercept = (_request, usual) => usual();
    expect((await toEnd(call)).digest).toBe(target.store.manifest("add", "v1")?.digest);
    expect(target.uploaded).toHaveLength(3);
  });

  test("a registry that never answers is a time-out, with the log so far", async () => {
    const { source, options } = await setUp();
    source.intercept = ({ method }, usual) => (method === "GET" ? new Promise(() => {}) : usual());
    const { code, message } = await failureOf(build(machine(), "one", { ...options, timeout: 1 }));
    expect([code, message]).toEqual(["build-timed-out", expect.stringMatching(/stopped after 1 s.*\n {2}Reading 127/)]);
  });
});
