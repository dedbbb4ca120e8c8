// The `test` that specs import: a running app, its model, a signed-in user and a watched console.
import { type BrowserContext, test as base, expect, type Page } from "@playwright/test";
import { App, modelSettings, type Settings } from "./app";
import { ConsoleWatch } from "./console";
import { ScriptedModel } from "./model";

export { expect };
export { NO_MODEL } from "./app";
export * from "./reply";

export interface User {
  email: string;
  password: string;
}

interface TestFixtures {
  /** `test.use({ signedIn: false })` starts with no account and no cookie. */
  signedIn: boolean;
  /** This test's credentials, already signed up unless `signedIn` is false. */
  user: User;
  /** Goes to a path or URL and waits until the page is interactive. */
  open: (path: string) => Promise<void>;
  /** Starts another app for this test alone, with these settings over the usual ones. */
  launch: (settings?: Settings) => Promise<App>;
  browserConsole: ConsoleWatch;
  cleanSlate: void;
}

interface WorkerFixtures {
  model: ScriptedModel;
  app: App;
}

export function newUser(): User {
  return { email: `${crypto.randomUUID()}@example.com`, password: "correct horse battery" };
}

/** Makes an account on `app` and leaves `context` signed in to it. */
export async function signUp(context: BrowserContext, app: App, user = newUser()): Promise<User> {
  await expect(await context.request.post(`${app.url}/api/app/signup`, { data: user })).toBeOK();
  return user;
}

/** Waits for hydration, before which clicks and typing would be lost. */
export async function ready(page: Page): Promise<void> {
  await page.locator("body[data-ready]").waitFor({ state: "attached", timeout: 30_000 });
}

export const test = base.extend<TestFixtures, WorkerFixtures>({
  model: [
    async ({}, use) => {
      const model = await ScriptedModel.start();
      await use(model);
      await model.stop();
    },
    { scope: "worker" },
  ],

  app: [
    async ({ model }, use) => {
      const app = await App.launch(modelSettings(model));
      await use(app);
      await app.dispose();
    },
    { scope: "worker" },
  ],

  baseURL: ({ app }, use) => use(app.url),

  cleanSlate: [
    async ({ app, model }, use, info) => {
      const logStart = app.log.length;
      await use();
      model.reset();
      const log = app.log.slice(logStart);
      if (log && info.status !== info.expectedStatus) await info.attach("server log", { body: log });
    },
    { auto: true },
  ],

  launch: async ({ model }, use) => {
    const apps: App[] = [];
    await use(async (settings) => {
      const app = await App.launch({ ...modelSettings(model), ...settings });
      apps.push(app);
      return app;
    });
    await Promise.all(apps.map((app) => app.dispose()));
  },

  browserConsole: [
    // Naming `launch` keeps its apps up until the pages that talk to them have been judged.
    async ({ context, launch }, use) => {
      void launch;
      const watch = new ConsoleWatch();
      watch.watch(context);
      await use(watch);
      expect(watch.problems(), "the browser console stays clean").toEqual([]);
    },
    { auto: true },
  ],

  signedIn: [true, { option: true }],

  user: [
    async ({ app, context, signedIn }, use) => {
      await use(signedIn ? await signUp(context, app) : newUser());
    },
    { auto: true },
  ],

  open: ({ page }, use) =>
    use(async (path) => {
      await page.goto(path);
      await ready(page);
    }),
});
