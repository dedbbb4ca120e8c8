// `npm run render-corpus`: the browser tests' set-up, for one long run.
import { defineConfig } from "@playwright/test";
import tests from "../playwright.config";

export default defineConfig(tests, { testMatch: "render.ts", outputDir: "../../target/corpus", workers: 1, timeout: 0 });
