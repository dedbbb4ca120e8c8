// Lint rules for the browser code in js/, the scripts, and the browser tests in end2end/.
import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import typescript from "typescript-eslint";

export default defineConfig(
  {
    files: ["js/**/*.{ts,tsx}", "scripts/*.ts", "end2end/**/*.ts"],
    extends: [js.configs.recommended, typescript.configs.recommended],
    rules: { eqeqeq: "error" },
  },
  {
    files: ["js/**/*.{ts,tsx}"],
    ignores: ["js/tests/**"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: {
      parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname },
    },
  },
  {
    // Playwright reads a fixture's needs from its first parameter, which may be `{}`.
    files: ["end2end/**/*.ts"],
    rules: { "no-empty-pattern": ["error", { allowObjectPatternsAsParameters: true }] },
  },
);
