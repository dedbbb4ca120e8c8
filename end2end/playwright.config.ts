// Browser tests: the real binary and a scripted model, in the Chromium installed on this system.
import { existsSync } from "node:fs";
import path from "node:path";
import { defineConfig } from "@playwright/test";

function findChromium(): string {
  if (process.env.CHROMIUM) return process.env.CHROMIUM;
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const found = ["chromium", "chromium-browser"]
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find((file) => existsSync(file));
  if (!found) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its path.");
  return found;
}

const UNUSED_FEATURES = [
  // Each test opens a window, whose address bar would cost a second of CPU to draw.
  ...["WebUIOmniboxPopup", "WebUIOmniboxAimPopup", "WebUIOmniboxFullPopup", "InitialWebUI", "WebUIReloadButton", "PreloadTopChromeWebUI"],
  // This list replaces Playwright's own, so it has those that driving a page depends on.
  ...["AvoidUnnecessaryBeforeUnloadCheckSync", "AvoidCorsURLLoaderRestartOnRedirect", "DestroyProfileOnBrowserClose", "PaintHolding"],
  ...["AimEnabled", "LensOverlay", "MediaRouter", "NetworkTimeServiceQuerying", "OptimizationHints", "PreconnectToSearch"],
];

export default defineConfig({
  testDir: ".",
  outputDir: "../target/end2end",
  fullyParallel: true,
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  retries: 0,
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 10_000 },
  use: {
    viewport: { width: 1440, height: 900 },
    actionTimeout: 10_000,
    permissions: ["clipboard-read", "clipboard-write"],
    timezoneId: "UTC",
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      args: [
        // For the whole browser, because `route()` misses the requests of sandboxed frames.
        "--host-resolver-rules=MAP * ~NOTFOUND , EXCLUDE 127.0.0.1",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-quic",
        `--disable-features=${UNUSED_FEATURES.join(",")}`,
        // A proxy would resolve names itself and so get past the rule above.
        "--no-proxy-server",
      ],
    },
  },
});
