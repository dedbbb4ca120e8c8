// The `test` for Firefox and WebKit: one app and one browser for the run, signed in through the form.
import { type APIRequestContext, test as base, expect, request } from "@playwright/test";
import { Api } from "../support/api";
import { App, modelSettings } from "../support/app";
import { ScriptedModel } from "../support/model";
import { startFirefox } from "./firefox";
import { Program } from "./program";
import { Tab } from "./tab";
import { startWebKit } from "./webkit";

const ENGINES = { firefox: startFirefox, webkit: startWebKit };
const USER = { email: "ada@example.com", password: "correct horse battery" };
const WORKER = { scope: "worker", timeout: 120_000 } as const;

export interface Options {
  engine: keyof typeof ENGINES;
}

interface WorkerFixtures extends Options {
  model: ScriptedModel;
  app: App;
  /** Requests as the user, whose account it makes. */
  account: APIRequestContext;
  api: Api;
  program: Program;
  tab: Tab;
}

async function signIn(tab: Tab, app: App): Promise<void> {
  await tab.open(`${app.url}/login`);
  await tab.click("input[type=email]");
  await tab.type(USER.email);
  await tab.click("input[type=password]");
  await tab.type(USER.password);
  await tab.click("button", "Sign in");
  await tab.see("[aria-label=Message]");
}

export const test = base.extend<object, WorkerFixtures>({
  engine: ["firefox", { scope: "worker", option: true }],

  model: [
    async ({}, use) => {
      const model = await ScriptedModel.start();
      await use(model);
      await model.stop();
    },
    WORKER,
  ],

  app: [
    async ({ model }, use) => {
      const app = await App.launch(modelSettings(model));
      await use(app);
      await app.dispose();
    },
    WORKER,
  ],

  account: [
    async ({ app }, use) => {
      const context = await request.newContext({ baseURL: app.url });
      await expect(await context.post("/api/app/signup", { data: USER })).toBeOK();
      await use(context);
      await context.dispose();
    },
    WORKER,
  ],

  api: [({ account }, use) => use(new Api(account)), WORKER],

  // Apart from `tab`, so that a browser which fails to start is ended too.
  program: [
    // Naming `api` makes the account first, and keeps the app up for as long as the browser.
    async ({ api }, use) => {
      void api;
      const program = await Program.prepare();
      await use(program);
      await program.stop();
    },
    WORKER,
  ],

  tab: [
    async ({ engine, program, app }, use) => {
      const send = await ENGINES[engine](program);
      await send("SetWindowRect", { width: 1440, height: 1000 });
      const tab = new Tab(send);
      await signIn(tab, app);
      await use(tab);
    },
    WORKER,
  ],
});
