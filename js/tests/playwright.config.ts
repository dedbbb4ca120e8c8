// Unit tests of the TypeScript. They run in Node, and start no browser.
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: ".",
  outputDir: "../../target/js-tests",
  forbidOnly: Boolean(process.env.CI),
  workers: 1,
  reporter: "dot",
  timeout: 10_000,
});
