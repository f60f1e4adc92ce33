import type { GoogleAuth } from "google-auth-library";
import type { Connection } from "./connection.js";
import { explainGoogleError } from "./errors.js";

let auth: GoogleAuth | undefined;

/** The function's own identity, for services that we call without a Google client. An emulator gets its name. */
export async function accessToken({ project, emulators }: Connection): Promise<string> {
  if (emulators) return emulators.caller;
  const library = await import("google-auth-library");
  auth ??= new library.GoogleAuth({ projectId: project, scopes: "https://www.googleapis.com/auth/cloud-platform" });
  try {
    return (await auth.getAccessToken()) ?? "";
  } catch (error) {
    throw explainGoogleError(error, { service: "IAM", action: "get", resource: "an access token" });
  }
}
