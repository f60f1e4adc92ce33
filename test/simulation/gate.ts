import type { Service } from "../../shared/define/functions.js";
import { mayUse } from "./grants.js";
import type { Invocation } from "./invocation.js";

/** The way to a service that is kept in memory. Each change to it is a write, and so meets faults. */
export function gate(invocation: Invocation, service: Service) {
  const { declared } = invocation.call;
  const isGranted = mayUse(declared, service);
  return {
    async read<T>(look: () => T): Promise<T> {
      await invocation.allow(isGranted, `uses ${service}`);
      await invocation.read(`/state/${service}`);
      return look();
    },
    async write<T>(what: string, change: () => T | Promise<T>): Promise<T> {
      await invocation.allow(isGranted && (service !== "containers" || !!declared.pushesImages), `changes ${service}`);
      let made: T | undefined;
      await invocation.write("publish", `${service} ${what}`, async () => {
        made = await change();
      });
      return made as T;
    },
  };
}
