import type { Service } from "../../shared/define/functions.js";
import { TransientError } from "../../shared/errors/index.js";
import { mayUse } from "./grants.js";
import type { Invocation } from "./invocation.js";

const CALL_DEADLINE_MS = 60_000;

/** The way to a service that is kept in memory. Each change to it is a write, and so meets faults. */
export function gate(invocation: Invocation, service: Service) {
  const { declared } = invocation.call;
  const { timeline, purchases } = invocation.world;
  const isGranted = mayUse(declared, service);

  async function read<T>(look: () => T): Promise<T> {
    await invocation.allow(isGranted, `uses ${service}`);
    await invocation.read(`/state/${service}`);
    return look();
  }

  async function write<T>(what: string, change: () => T | Promise<T>): Promise<T> {
    await invocation.allow(isGranted && (service !== "containers" || !!declared.pushesImages), `changes ${service}`);
    let made: T | undefined;
    await invocation.write("publish", `${service} ${what}`, async () => {
      made = await change();
    });
    return made as T;
  }

  /** A call that costs money each time it arrives. One that is held up past its deadline never does. */
  function buy<T>(what: string, make: () => T): Promise<T> {
    const deadlineMs = timeline.nowMs + CALL_DEADLINE_MS;
    return write(what, () => {
      if (timeline.nowMs > deadlineMs) throw new TransientError("unavailable", "Deadline exceeded", { fix: "Wait." });
      purchases.push(what);
      return make();
    });
  }

  return { read, write, buy };
}
