// The channels that are closed in Firefox and WebKit stay closed. Look-ups need a name server, and are left to `measure`.
import { setTimeout as pause } from "node:timers/promises";
import { expect } from "@playwright/test";
import { test as base } from "../fixtures";
import { type Attempts, CALLS, DEPARTURES, FRAMES, hints, NESTED_CALLS, REQUESTS } from "./attempts";
import { Listeners, type Target } from "./listeners";
import { type Place, PLACES, Prober } from "./prober";

const SETTLE_MS = 400;

const test = base.extend<{ prober: Prober }>({
  prober: async ({ tab, account, app }, use) => {
    const listeners = new Listeners();
    await use(new Prober(tab, listeners, account, app.url));
    listeners.stop();
  },
});

const named = (targets: Record<string, Target>, heard: boolean) => Object.keys(targets).filter((name) => targets[name].seen.size > 0 === heard);

/** Each attempt must also get out of an ordinary page, so that its silence means something. */
async function expectSealed(prober: Prober, attempts: Attempts, places: readonly Place[] = PLACES): Promise<void> {
  const runs = new Map<Place, Record<string, Target>>();
  for (const place of places) {
    runs.set(place, await prober.run({ attempts }, place));
    await pause(SETTLE_MS);
  }
  const control = await prober.run({ attempts }, "control");
  await expect.poll(() => named(control, false), "attempts that an ordinary page did not get out").toEqual([]);
  for (const [place, targets] of runs) expect.soft(named(targets, true), `attempts that got out of the ${place}`).toEqual([]);
}

test("no request, frame or hint of a preview connects to another host", async ({ prober }) => {
  await expectSealed(prober, { ...REQUESTS, ...FRAMES, ...hints("preconnect") });
});

test("a preview cannot use WebRTC, even in a frame of its own", async ({ prober, tab }) => {
  await tab.visit("about:blank");
  test.skip(!(await tab.evaluate(() => "RTCPeerConnection" in window)), "This browser has no WebRTC.");
  const { STUN } = await prober.run({ attempts: { STUN: CALLS.STUN } }, "control");
  const works = await expect.poll(() => STUN.seen.size, { timeout: 5000 }).toBeTruthy().then(() => true, () => false);
  test.skip(!works, "Firefox starts no WebRTC on a machine without a default route.");
  await expectSealed(prober, { ...CALLS, ...NESTED_CALLS });
});

for (const [name, attempt] of Object.entries(DEPARTURES)) {
  // Each needs a page to itself, so only one is tried in every place.
  const places = name === "leaving by script" ? PLACES : (["panel"] as const);
  test(`${name} makes no connection`, ({ prober }) => expectSealed(prober, { [name]: attempt }, places));
}
