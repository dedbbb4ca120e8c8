// `npm run bench`: the browser tests' set-up, one measurement at a time. Give TANDEM_BIN a release build.
import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig(tests, {
  testMatch: "*.bench.ts",
  outputDir: "../../target/bench",
  workers: 1,
  timeout: 300_000,
  expect: { timeout: 60_000 },
  use: { actionTimeout: 60_000 },
});
