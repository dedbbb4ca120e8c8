// Tells from a frame's messages what its page has newly written, and from which values.
import type { Changes, StorageMessage } from "../frame/protocol";

/** A frame repeats a change until it is confirmed. What the message before has carried is not written again, and is the base of what follows it. */
export function newWrites({ changes, bases, since }: StorageMessage, previous?: StorageMessage): { changes: Changes; bases: Changes } {
  const isRepeated = (key: string) => previous !== undefined && Object.hasOwn(previous.changes, key) && (since[key] ?? Infinity) <= previous.serial;
  const written = Object.entries(changes).filter(([key, value]) => !isRepeated(key) || value !== previous?.changes[key]);
  return {
    changes: Object.fromEntries(written),
    bases: { ...bases, ...Object.fromEntries(Object.entries(previous?.changes ?? {}).filter(([key]) => isRepeated(key))) },
  };
}
