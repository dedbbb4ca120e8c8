// Plays each real reply through the app, and shows every page, SVG, diagram and component that it gives.
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { type APIRequestContext, expect, type Page, test } from "@playwright/test";
import { KINDS } from "../../js/frame/protocol";
import { Api } from "../support/api";
import { App, modelSettings } from "../support/app";
import { signUp } from "../support/fixtures";
import { ScriptedModel } from "../support/model";
import { button, Screen } from "../support/screen";

/** For animations, timers, and the app's own look for a blank page. */
const SETTLE_MS = 1200;

interface Found {
  name: string;
  id: number;
  kind: string;
}

interface Outcome extends Found {
  draws: boolean;
  notices: string[];
  errors: string[];
}

async function detect(corpus: string, request: APIRequestContext, model: ScriptedModel): Promise<Found[]> {
  const api = new Api(request);
  const found: Found[] = [];
  for (const line of (await readFile(path.join(corpus, "replies/replies.jsonl"), "utf8")).trim().split("\n")) {
    const { id: reply, reply: text } = JSON.parse(line);
    const chat = await api.createChat();
    model.reply(text);
    await api.turn(chat, "Go on");
    model.reset();
    const { artifacts } = await (await request.get(`/api/app/artifacts?thread_id=${chat}`)).json();
    for (const [nth, { id, artifact_type: kind }] of artifacts.entries()) {
      if (KINDS.includes(kind)) found.push({ name: `${reply}.${nth + 1}`, id, kind });
    }
  }
  return found;
}

/** Judged by pixels, and not by the app's own idea of a blank page. */
function hasSeveralColours(page: Page, png: Buffer): Promise<boolean> {
  return page.evaluate(async (src) => {
    const image = Object.assign(new Image(), { src });
    await image.decode();
    const pen = new OffscreenCanvas(image.width, image.height).getContext("2d")!;
    pen.drawImage(image, 0, 0);
    // The rim may hold a neighbour's border.
    const pixels = new Uint32Array(pen.getImageData(2, 2, image.width - 4, image.height - 4).data.buffer);
    return pixels.some((pixel) => pixel !== pixels[0]);
  }, `data:image/png;base64,${png.toString("base64")}`);
}

async function render(page: Page, found: Found): Promise<Outcome> {
  await new Screen(page).open(`/preview/${found.id}`);
  const loaded = button(page, /^Download/).and(page.locator(":enabled"));
  await expect(loaded.or(page.getByRole("log")).first()).toBeVisible({ timeout: 30_000 });
  await page.waitForTimeout(SETTLE_MS);
  await page.screenshot({ path: test.info().outputPath(`${found.name}.png`) });
  const notices = await page.getByRole("status", { name: "Preview notices" }).getByRole("listitem").allTextContents();
  const errors = await page.locator(".preview-entry.error").allInnerTexts();

  await page.locator(".preview-zoom, .preview-questions").evaluateAll((covers) => covers.forEach((cover) => cover.remove()));
  const frame = page.locator("iframe");
  const draws = (await frame.isVisible()) && (await hasSeveralColours(page, await frame.screenshot()));
  return { ...found, draws, notices, errors };
}

function tally(outcomes: Outcome[]): Record<string, number> {
  const count = (holds: (outcome: Outcome) => unknown) => outcomes.filter(holds).length;
  return {
    found: outcomes.length,
    "draw, no error": count(({ draws, errors }) => draws && !errors.length),
    "draw, with an error": count(({ draws, errors }) => draws && errors.length),
    "do not draw": count(({ draws }) => !draws),
  };
}

test("no preview of a real reply is blank without a message", async ({ browser }) => {
  const corpus = process.env.TANDEM_CORPUS;
  if (!corpus) throw new Error("Set TANDEM_CORPUS to a folder that has replies/replies.jsonl.");
  const model = await ScriptedModel.start();
  const app = await App.launch(modelSettings(model));
  const outcomes: Outcome[] = [];
  try {
    const context = await browser.newContext({ baseURL: app.url, viewport: { width: 1000, height: 750 } });
    await signUp(context, app);
    const page = await context.newPage();
    for (const found of await detect(corpus, context.request, model)) outcomes.push(await render(page, found));
    await context.close();
  } finally {
    await app.dispose();
    await model.stop();
  }

  await writeFile(test.info().outputPath("outcomes.json"), JSON.stringify(outcomes, null, 2));
  const byKind = KINDS.map((kind) => [kind, tally(outcomes.filter((outcome) => outcome.kind === kind))]);
  console.table({ ...Object.fromEntries(byKind), all: tally(outcomes) });
  console.log(`Screenshots and outcomes.json are in ${test.info().outputDir}`);
  expect(outcomes.length).toBeGreaterThan(0);
  expect(outcomes.filter(({ draws, notices, errors }) => !draws && !notices.length && !errors.length)).toEqual([]);
});
