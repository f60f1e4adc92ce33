const KB = 1024;

/** Google's limits, from https://docs.cloud.google.com/workflows/quotas and the standard library's reference. */
export const LIMITS = {
  sourceBytes: 128 * KB,
  expressionCharacters: 400,
  /** Ours: Google states none for lists and maps within each other. */
  nesting: 100,
  assignments: 50,
  conditions: 50,
  params: 10,
  steps: 100_000,
  variableBytes: 512 * KB,
  stringBytes: 256 * KB,
  responseBytes: 2048 * KB,
  /** The quotas page says 512 KB and the Executions API says 32 KB. */
  argumentBytes: 32 * KB,
  callDepth: 20,
  defaultTimeoutSeconds: 300,
  timeoutSeconds: 1800,
  lifetimeSeconds: 365 * 24 * 3600,
  envVariables: 20,
  envVariableBytes: 4 * KB,
} as const;

export function inKb(bytes: number): string {
  return `${bytes / KB} KB`;
}
