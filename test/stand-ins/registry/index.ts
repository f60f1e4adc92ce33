/** An image registry on loopback. Like Artifact Registry, it takes a blob only in one request. */
import { randomUUID } from "node:crypto";
import { digestOfBytes } from "../../../shared/containers/reference.js";
import { type Answer, type Received, serveHttp } from "../http.js";
import { type BaseOptions, RegistryStore } from "./store.js";

export interface RegistryOptions {
  /** How it asks who is calling. By default it does not. */
  auth?: "basic" | "token";
  /** `login` is USER:PASSWORD or a refresh token, and is undefined for a stranger. */
  allows?(login: string | undefined, action: "pull" | "push", path: string): boolean;
}

export type RegistryStandIn = Awaited<ReturnType<typeof startRegistry>>;

const refuse = (status: number, code: string): Answer => ({ status, body: { errors: [{ code }] } });

export async function startRegistry({ auth, allows = () => true }: RegistryOptions = {}) {
  const store = new RegistryStore();
  const uploads = new Set<string>();
  const state = {
    store,
    requests: [] as Received[],
    /** The digest of each blob whose bytes were sent. */
    uploaded: [] as string[],
    /** Clear it to make every token expire. */
    tokens: new Map<string, { login: string | undefined; scopes: string[] }>(),
    /** Sees each request first, and may answer it in the registry's place. */
    intercept: (_request: Received, usual: () => Answer): Answer | Promise<Answer> => usual(),
  };

  function issueToken({ method, url, headers, body }: Received): Answer {
    const form = new URLSearchParams(body.toString());
    const isRefresh = method === "POST" && form.get("grant_type") === "refresh_token";
    const scopes = isRefresh ? (form.get("scope") ?? "").split(" ") : url.searchParams.getAll("scope");
    const token = randomUUID();
    state.tokens.set(token, {
      login: isRefresh ? (form.get("refresh_token") ?? "") : basicLogin(headers.authorization),
      scopes,
    });
    return { status: 200, body: isRefresh ? { access_token: token } : { token } };
  }

  /** Undefined if the caller may go on. */
  function challenge({ url, headers }: Received, action: "pull" | "push", path: string): Answer | undefined {
    if (!auth) return undefined;
    const held = state.tokens.get(headers.authorization?.replace("Bearer ", "") ?? "");
    const login = auth === "basic" ? basicLogin(headers.authorization) : held?.login;
    const isScoped = held?.scopes.some((scope) => scope.startsWith(`repository:${path}:`) && scope.includes(action));
    if (auth === "basic" ? login : isScoped) return allows(login, action, path) ? undefined : refuse(403, "DENIED");
    const asked = auth === "basic" ? 'Basic realm="stand-in"' : `Bearer realm="${url.origin}/token",service="stand-in"`;
    return { ...refuse(401, "UNAUTHORIZED"), headers: { "www-authenticate": asked } };
  }

  function route(request: Received): Answer {
    if (request.url.pathname === "/token") return issueToken(request);
    const [, path = "", kind, name = ""] =
      /^\/v2\/(.+?)\/(manifests|blobs\/uploads|blobs)\/([^/]*)$/.exec(request.url.pathname) ?? [];
    if (!kind) return refuse(404, "NOT_FOUND");
    const refusal = challenge(request, ["GET", "HEAD"].includes(request.method) ? "pull" : "push", path);
    return refusal ?? (kind === "manifests" ? manifest : kind === "blobs" ? blob : upload)(request, path, name);
  }

  function manifest({ method, headers, body }: Received, path: string, version: string): Answer {
    const found =
      method === "PUT"
        ? store.putManifest(path, version, headers["content-type"] ?? "", body)
        : store.manifest(path, version);
    if (!found || (method !== "PUT" && !headers.accept?.includes(found.mediaType)))
      return refuse(404, "MANIFEST_UNKNOWN");
    const about = { "docker-content-digest": found.digest, "content-type": found.mediaType };
    return method === "PUT" ? { status: 201, headers: about } : { status: 200, headers: about, body: found.bytes };
  }

  function blob({ headers }: Received, path: string, digest: string): Answer {
    const bytes = store.blobs.get(`${path}@${digest}`);
    const start = Number(/^bytes=(\d+)-$/.exec(headers.range ?? "")?.[1] ?? 0);
    return bytes ? { status: start ? 206 : 200, body: bytes.subarray(start) } : refuse(404, "BLOB_UNKNOWN");
  }

  function upload(request: Received, path: string, id: string): Answer {
    const { method, url, body } = request;
    if (method === "POST") {
      const from = url.searchParams.get("from");
      const mounted =
        from && !challenge(request, "pull", from) && store.blobs.get(`${from}@${url.searchParams.get("mount")}`);
      if (mounted) return { status: 201, headers: { "docker-content-digest": store.putBlob(path, mounted).digest } };
      const fresh = randomUUID();
      uploads.add(fresh);
      return { status: 202, headers: { location: `/v2/${path}/blobs/uploads/${fresh}?state=open` } };
    }
    if (method !== "PUT") return refuse(405, "UNSUPPORTED");
    if (url.searchParams.get("state") !== "open" || !uploads.delete(id)) return refuse(404, "BLOB_UPLOAD_UNKNOWN");
    if (url.searchParams.get("digest") !== digestOfBytes(body)) return refuse(400, "DIGEST_INVALID");
    state.uploaded.push(store.putBlob(path, body).digest);
    return { status: 201 };
  }

  const server = await serveHttp((request) => {
    state.requests.push(request);
    return state.intercept(request, () => route(request));
  });
  return Object.assign(state, server, {
    /** Adds a made-up image to build on, and gives its name. */
    putBase(path = "node", options: BaseOptions = {}) {
      store.putImage(path, "base", options);
      return `${server.address}/${path}:base`;
    },
  });
}

function basicLogin(authorization = "") {
  return authorization.startsWith("Basic ") ? Buffer.from(authorization.slice(6), "base64").toString() : undefined;
}
