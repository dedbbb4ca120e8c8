// Ends a loop that has kept the page from answering for too long. The compiler puts the calls in.

const LIMIT_SECONDS = 4;
const TURNS_BETWEEN_CHECKS = 64;

export function loopGuard(): () => void {
  const { port1, port2 } = new MessageChannel();
  let since: number | undefined;
  let turns = 0;
  // A message arrives only once the page has let go, and unlike a timer is not slowed in a hidden tab.
  port1.onmessage = () => (since = undefined);

  return () => {
    if (++turns < TURNS_BETWEEN_CHECKS) return;
    if (since === undefined) {
      since = performance.now();
      port2.postMessage(null);
    }
    // `turns` stays high, so that an outer loop which catches this is ended too.
    if (performance.now() - since > LIMIT_SECONDS * 1000) throw new RangeError(`This loop ran for over ${LIMIT_SECONDS} seconds, and was stopped.`);
    turns = 0;
  };
}
