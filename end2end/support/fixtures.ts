// The `test` that specs import: a running app, its model, a signed-in user and a watched console.
import { type BrowserContext, type Page, test as base, expect } from "@playwright/test";
import { Api } from "./api";
import { App, modelSettings, type Settings } from "./app";
import { ConsoleWatch } from "./console";
import { ScriptedModel } from "./model";
import { OtherSite } from "./other-site";
import { Screen } from "./screen";

export { expect };
export { NO_MODEL } from "./app";
export * from "./reply";
export * from "./samples";

export interface User {
  email: string;
  password: string;
}

interface TestFixtures {
  /** `test.use({ signedIn: false })` starts with no account and no cookie. */
  signedIn: boolean;
  /** This test's credentials, already signed up unless `signedIn` is false. */
  user: User;
  ui: Screen;
  /** Opens a path in a second tab of the same browser. */
  openTab: (path: string) => Promise<{ page: Page; ui: Screen }>;
  /** The REST API as this test's user, for setting a scene and for being a second writer. */
  api: Api;
  otherSite: OtherSite;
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

  ui: ({ page }, use) => use(new Screen(page)),

  openTab: ({ context }, use) =>
    use(async (path) => {
      const page = await context.newPage();
      const ui = new Screen(page);
      await ui.open(path);
      return { page, ui };
    }),

  api: ({ context }, use) => use(new Api(context.request)),

  otherSite: async ({}, use) => {
    const site = await OtherSite.start();
    await use(site);
    await site.stop();
  },
});
