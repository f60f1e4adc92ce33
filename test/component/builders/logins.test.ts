import { chmodSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { savedLogin } from "../../../local/adapters/containers/logins.js";
import { parseReference } from "../../../shared/containers/reference.js";
import { tempFolder } from "../../support/folders.js";
import { basic, failureOf } from "./support.js";

const HELPER = `#!/bin/sh
read -r server
case "$1 $server" in
  "get token.example") echo '{"Username":"<token>","Secret":"refresh"}' ;;
  "get unknown.example") echo "credentials not found in native keychain"; exit 1 ;;
  "get broken.example") echo "half a top-secret"; exit 1 ;;
  *) echo "{\\"Username\\":\\"helped\\",\\"Secret\\":\\"$server\\"}" ;;
esac`;

function loginFor(image: string, config: object | string) {
  const text = typeof config === "string" ? config : JSON.stringify(config);
  const folder = tempFolder({ "config.json": text, "docker-credential-test": HELPER });
  chmodSync(`${folder}/docker-credential-test`, 0o755);
  return savedLogin(parseReference(image), { DOCKER_CONFIG: folder, PATH: folder });
}

const auths = {
  "https://index.docker.io/v1/": basic("hub:1"),
  "https://web.example": basic("web:1"),
  "team.example": basic("all:1"),
  "team.example/birds": { username: "birds", password: "1" },
  "unknown.example": basic("file:1"),
};

test.each([
  ["node", "hub"],
  ["web.example/a", "web"],
  ["team.example/birds/a", "birds"],
  ["team.example/birdsong", "all"],
  ["team.example:8443/a", undefined],
  ["team.example.org/a", undefined],
])("%s gets the saved login of %s", async (image, username) => {
  expect(await loginFor(image, { auths })).toEqual(username && { username, password: "1" });
});

test("a configuration may be empty or start with a byte-order mark, and a broken one is named but not quoted", async () => {
  expect(await loginFor("node", "")).toBeUndefined();
  expect(await loginFor("node", `\uFEFF${JSON.stringify({ auths })}`)).toMatchObject({ username: "hub" });
  const failure = await failureOf(loginFor("node", '{"auths": top-secret'));
  expect([failure.code, JSON.stringify(failure).includes("top-secret")]).toEqual(["bad-docker-config", false]);
});

describe.skipIf(process.platform === "win32")("a credential helper", () => {
  test.each([
    ["node", { credsStore: "test" }, { username: "helped", password: "https://index.docker.io/v1/" }],
    [
      "a.example/a",
      { credsStore: "absent", credHelpers: { "a.example": "test" } },
      { username: "helped", password: "a.example" },
    ],
    ["token.example/a", { credsStore: "test" }, { identityToken: "refresh" }],
    ["unknown.example/a", { credsStore: "test", auths }, { username: "file", password: "1" }],
    ["b.example/a", { credHelpers: { "a.example": "test" } }, undefined],
  ])("is asked for %s under %j", async (image, config, login) => {
    expect(await loginFor(image, config)).toEqual(login);
  });

  test("that is missing or fails is named, and what it printed is not shown", async () => {
    expect((await failureOf(loginFor("node", { credsStore: "absent" }))).message).toBe(
      "docker-credential-absent is not installed",
    );
    const failure = await failureOf(loginFor("broken.example/a", { credsStore: "test" }));
    expect([failure.code, JSON.stringify(failure).includes("top-secret")]).toEqual(["credential-helper", false]);
  });
});
