// A short run through the main flows and the preview's seal in the Firefox and the WebKit installed on this system.
import { defineConfig } from "@playwright/test";
import type { Options } from "./fixtures";

export default defineConfig<object, Options>({
  testDir: ".",
  // Not `.spec.ts`, which the Chromium tests would take for theirs.
  testMatch: ["flows.ts", "sealed.ts"],
  outputDir: "../../target/browsers",
  forbidOnly: Boolean(process.env.CI),
  workers: 1,
  retries: 0,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 30_000 },
  projects: [
    { name: "firefox", use: { engine: "firefox" } },
    { name: "webkit", use: { engine: "webkit" } },
  ],
});
