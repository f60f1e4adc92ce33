import type { ClientOptions } from "google-gax";
import { type Connection, emulatorFor, projectOf } from "./connection.js";

export type GrpcService = "pubsub" | "workflows" | "vertex" | "builds";

/** An emulator finds the caller's name after this, in the user agent: an insecure channel carries no credentials. */
export const CALLER_PREFIX = "trainyard-caller/";

/** Options for any generated Google client. `productionEndpoint` is a bare host, for a service with regional ones. */
export async function grpcClientOptions(
  connection: Connection,
  service: GrpcService,
  productionEndpoint?: string,
): Promise<ClientOptions> {
  const projectId = projectOf(connection);
  const emulator = emulatorFor(connection, service);
  if (!emulator) return productionEndpoint ? { projectId, apiEndpoint: productionEndpoint } : { projectId };

  const [{ grpc }, { PassThroughClient }] = await Promise.all([import("google-gax"), import("google-auth-library")]);
  const colon = emulator.address.lastIndexOf(":");
  return {
    projectId,
    apiEndpoint: emulator.address.slice(0, colon),
    port: Number(emulator.address.slice(colon + 1)),
    sslCreds: grpc.credentials.createInsecure(),
    authClient: new PassThroughClient(),
    "grpc.enable_http_proxy": 0,
    "grpc.primary_user_agent": CALLER_PREFIX + encodeURIComponent(emulator.caller),
  };
}
