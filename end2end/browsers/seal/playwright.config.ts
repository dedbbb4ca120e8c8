// The measurement of the seal, which `measure` starts.
import { defineConfig } from "@playwright/test";
import type { Options } from "../fixtures";
import tests from "../playwright.config";

export default defineConfig<object, Options>({
  ...tests,
  testMatch: "measure.ts",
  outputDir: "../../../target/seal",
  timeout: 900_000,
  projects: [{ name: "chromium", grepInvert: /as installed/ }, ...(tests.projects ?? []).map((project) => ({ ...project, grep: /as installed/ }))],
});
