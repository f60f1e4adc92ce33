import { z } from "zod";
import { isPassing, refusal } from "./refusals.js";
import { badRegistry, jsonOf, type Message, mustBeSafe, type Wire } from "./wire.js";

/** A password, or an OAuth refresh token, which Docker calls an identity token. */
export type Login = { username: string; password: string } | { identityToken: string };

const grant = z.object({ token: z.string().optional(), access_token: z.string().optional() });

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
  const bearer = /(?:^|,)\s*bearer\s+(.*)/is.exec(challenge)?.[1];
  if (bearer === undefined) return basic;

  const field = (name: string): string | undefined => {
    const found = new RegExp(`(?:^|[\\s,])${name}=(?:"([^"]*)"|([^\\s,]*))`, "i").exec(bearer);
    return found?.[1] ?? found?.[2];
  };
  const realm = field("realm") ?? "";
  if (!URL.canParse(realm)) throw badRegistry(new URL(origin).host, "names no place to get a token from");
  const url = new URL(realm);
  mustBeSafe(url, origin);
  const reply = await wire.send(tokenRequest(url, field("service"), scopes, login), {
    origin: url.origin,
    authorization: basic,
  });
  if (isPassing(reply.status)) throw await refusal(reply, `get a token from ${url.host}`);
  const { token, access_token } = grant.safeParse(await jsonOf(reply)).data ?? {};
  const granted = reply.status === 200 && (token || access_token);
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
