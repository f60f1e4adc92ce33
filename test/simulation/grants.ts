/** What a deployment would allow a function, going by its declaration alone. */
import type { DeclaredFunction, Place, Service } from "../../shared/define/functions.js";
import { TOPICS } from "../../shared/settings/stack.js";

/** In the simulation, a location's first folder or its bucket is named for its place. */
export function mayTouch({ reads, writes }: DeclaredFunction, location: string, how: "read" | "write"): boolean {
  const place = location.replace(/^gs:\//, "").split("/")[1] as Place;
  const granted = how === "write" ? writes : [...reads, ...writes];
  const readsSources = how === "read" && (granted.includes("source") || granted.includes("sourceFiles"));
  return granted.includes(place) || (readsSources && (place === "source" || place === "inbox"));
}

export function mayUse({ uses }: DeclaredFunction, service: Service): boolean {
  return uses.includes(service);
}

export function mayPublish(declared: DeclaredFunction, topic: string): boolean {
  const own = declared.kind === "task" && topic === declared.name;
  const named = declared.publishes?.includes(topic === TOPICS.events ? "events" : "tasks") ?? false;
  return mayUse(declared, "bus") && (own || named);
}
