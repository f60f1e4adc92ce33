import { z } from "zod";
import { isPassing, refusal } from "./refusals.js";
import { badRegistry, jsonOf, type Message, mustBeSafe, type Wire } from "./wire.js";

/** A password, or an OAuth refresh token, which Docker calls an identity token. */
export type Login = { username: string; password: string } | { identityToken: string };

/** Only what a header can carry. Some services send the key that they do not use as null. */
const token = z
  .string()
  .regex(/^[ -~]+$/)
  .optional()
  .catch(undefined);
const grant = z.object({ token, access_token: token });

/** A scheme's name, or one of its fields with a quoted or a bare value. */
const CHALLENGE_PART = /([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*)))?/gs;

/** The fields of the Bearer challenge, among the several that a WWW-Authenticate header may hold. */
export function bearerFields(header: string): Map<string, string> | undefined {
  let fields: Map<string, string> | undefined;
  for (const [, name = "", quoted, bare] of header.matchAll(CHALLENGE_PART)) {
    const value = quoted?.replace(/\\(.)/gs, "$1") ?? bare;
    if (value !== undefined) fields?.set(name.toLowerCase(), value);
    else if (fields) break;
    else if (name.toLowerCase() === "bearer") fields = new Map();
  }
  return fields;
}

/** The Authorization header that meets a challenge. Undefined if we have nothing to offer, or it was turned down. */
export async function answerChallenge(
  wire: Wire,
  origin: string,
  challenge: string,
  scopes: readonly string[],
  login: Login | undefined,
): Promise<string | undefined> {
  const basic =
    login && "password" in login
      ? `Basic ${Buffer.from(`${login.username}:${login.password}`).toString("base64")}`
      : undefined;
  const bearer = bearerFields(challenge);
  if (!bearer) return basic;

  const realm = bearer.get("realm") ?? "";
  if (!URL.canParse(realm)) throw badRegistry(new URL(origin).host, "names no place to get a token from");
  const url = new URL(realm);
  mustBeSafe(url, origin);
  const reply = await wire.send(tokenRequest(url, bearer.get("service"), scopes, login), {
    origin: url.origin,
    authorization: basic,
  });
  if (isPassing(reply.status)) throw await refusal(reply, `get a token from ${url.host}`);
  const given = grant.safeParse(await jsonOf(reply)).data;
  const granted = reply.status === 200 && (given?.token ?? given?.access_token);
  return granted ? `Bearer ${granted}` : undefined;
}

function tokenRequest(url: URL, service: string | undefined, scopes: readonly string[], login?: Login): Message {
  if (!login || "password" in login) {
    if (service) url.searchParams.set("service", service);
    for (const scope of scopes) url.searchParams.append("scope", scope);
    return { method: "GET", url };
  }
  const form = { grant_type: "refresh_token", refresh_token: login.identityToken, client_id: "trainyard" };
  const bytes = Buffer.from(String(new URLSearchParams({ ...form, service: service ?? "", scope: scopes.join(" ") })));
  const headers = { "content-type": "application/x-www-form-urlencoded", "content-length": String(bytes.length) };
  return { method: "POST", url, headers, body: () => [bytes], isSecret: true };
}
