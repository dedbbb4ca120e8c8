// Prints what each attempt gets out of a preview, look-ups included. Start it with the `measure` script beside it.
import { setTimeout as pause } from "node:timers/promises";
import { type APIRequestContext, chromium } from "@playwright/test";
import chromiumTests from "../../playwright.config";
import { test } from "../fixtures";
import { TRIALS } from "./attempts";
import { Listeners, type Target } from "./listeners";
import { type Driver, type Place, PLACES, Prober } from "./prober";

const SETTLE_MS = 1500;
const COLUMNS: Place[] = ["control", ...PLACES];
const ONLY = new RegExp(process.env.ATTEMPTS ?? "");

async function measure(driver: Driver, account: APIRequestContext, origin: string): Promise<void> {
  const listeners = new Listeners();
  const prober = new Prober(driver, listeners, account, origin);
  const rows: Record<string, Target[]> = {};
  try {
    await listeners.serveNames();
    for (const trial of TRIALS.filter(({ attempts }) => Object.keys(attempts).some((name) => ONLY.test(name)))) {
      for (const place of COLUMNS) {
        for (const [name, target] of Object.entries(await prober.run(trial, place))) (rows[name] ??= []).push(target);
        await pause(SETTLE_MS);
      }
    }
  } finally {
    listeners.stop();
    const cell = ({ seen }: Target) => [...seen].sort().join(", ") || "nothing";
    const lines = Object.entries(rows).map(([name, targets]) => [name, ...targets.map(cell)]);
    console.log([["attempt", ...COLUMNS], ...lines].map((line) => line.join(" | ")).join("\n"));
  }
}

test.skip(!process.env.TANDEM_OWN_DNS, "This needs the network namespace that `measure` makes.");

test("as installed", ({ tab, account, app }) => measure(tab, account, app.url));

for (const [title, args] of Object.entries({ chromium: [], "chromium without Connection-Allowlist": ["--disable-features=ConnectionAllowlists"] })) {
  test(title, async ({ account, app }) => {
    // With a profile, because a private window makes no early connections.
    const context = await chromium.launchPersistentContext("", {
      executablePath: chromiumTests.use?.launchOptions?.executablePath,
      args: ["--no-proxy-server", "--allow-loopback-in-peer-connection", ...args],
      ignoreDefaultArgs: ["--disable-background-networking"],
      viewport: { width: 1440, height: 900 },
    });
    await context.addCookies((await account.storageState()).cookies);
    let page = await context.newPage();
    const driver: Driver = {
      // In a new tab, because an attempt may have crashed the last.
      async visit(url) {
        await page.close();
        await (page = await context.newPage()).goto(url);
      },
      evaluate: (action) => page.evaluate(action),
      point: (x, y, press) => (press ? page.mouse.click(x, y) : page.mouse.move(x, y)),
    };
    await measure(driver, account, app.url).finally(() => context.close());
  });
}
