import { type OptionInfo, optionsOf } from "./options.js";
import type { Pipeline } from "./pipeline.js";

/** A request in which `change` has been applied to every option that names a location. */
export function mapLocations<R extends Record<string, unknown>>(
  pipeline: Pipeline,
  request: R,
  change: (location: string, option: OptionInfo) => string,
): R {
  const changed: Record<string, unknown> = {};
  for (const option of optionsOf(pipeline.request)) {
    const value = request[option.name];
    if (!option.location || value === undefined) continue;
    const changeOne = (one: unknown): unknown =>
      typeof one === "string" && !isName(one, option) ? change(one, option) : one;
    changed[option.name] = Array.isArray(value) ? value.map(changeOne) : changeOne(value);
  }
  return { ...request, ...changed };
}

function isName(value: string, { keywords, orName }: OptionInfo): boolean {
  return keywords.includes(value) || (orName && /^[\w-]+$/.test(value));
}
