import type { Objects } from "../ports/objects.js";
import { mustBeIn, requestBuckets } from "../settings/buckets.js";
import type { StackSettings } from "../settings/stack.js";

/**
 * Storage held to the buckets that the stack lists, whatever a catalog's rows may name. IAM would refuse most of the
 * same calls, but it lets anyone into a public bucket, and its refusal does not say which setting to change.
 */
export function confinedObjects(inner: Objects, stack: StackSettings): Objects {
  const own = [stack.buckets.state, stack.buckets.scratch];
  const allowed = {
    read: [...own, ...requestBuckets(stack, "read")],
    write: [...own, ...requestBuckets(stack, "write")],
  };
  const checked =
    (action: "read" | "write") =>
    (uri: string): string => {
      mustBeIn(allowed[action], uri, action);
      return uri;
    };
  const [readable, writable] = [checked("read"), checked("write")];
  return {
    stat: async (uri) => inner.stat(readable(uri)),
    read: async (uri, range) => inner.read(readable(uri), range),
    stream: (uri, range, room) => inner.stream(readable(uri), range, room),
    list: (folder, options) => inner.list(readable(folder), options),
    write: async (uri, content, precondition) => inner.write(writable(uri), content, precondition),
    copy: async (from, to) => inner.copy(readable(from), writable(to)),
    move: async (from, to, generation) => inner.move(writable(from), writable(to), generation),
    compose: async (sources, to) => inner.compose(sources.map(readable), writable(to)),
    delete: async (uri, precondition) => inner.delete(writable(uri), precondition),
    removeEmptyFolder: async (folder) => inner.removeEmptyFolder(writable(folder)),
  };
}
