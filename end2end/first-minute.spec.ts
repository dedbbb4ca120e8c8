// An empty chat's starters, and the example.
import { expect, NO_MODEL, signUp, test, gate } from "./support/fixtures";
import { button, link } from "./support/screen";

test("a starter fills the composer, and the reply is announced once, when it is complete", async ({ ui, model }) => {
  const midway = gate();
  model.reply("Here ", midway, "it is.");
  await ui.open("/");
  await button(ui.chat, "Report on a spreadsheet").click();
  await button(ui.chat, "Build a small app").click();
  await expect(ui.composer).toHaveValue(/^Build a one-page app/);
  await expect(ui.composer).toBeFocused();
  await ui.composer.press("Enter");

  const announced = ui.chat.locator("[aria-live]");
  await expect(ui.answer).toHaveText("Here");
  await expect(announced).toHaveText([""]);
  midway.release();
  await expect(announced).toHaveText(["The reply is complete: 3 words."]);
});

test("the example opens with no model: a document with charts, data and a page", async ({ page, context, ui, launch }) => {
  const app = await launch(NO_MODEL);
  await signUp(context, app);
  await ui.open(`${app.url}/settings`);
  await link(page, "Look around first").click();
  await button(page, "Open the example").click();
  await expect(ui.title).toHaveText("Example: a bakery's year");
  await expect(ui.editor).toContainText("This is an example");
  await expect(ui.document.locator("tandem-chart").first()).toBeVisible();
  await expect(ui.editor.locator(".citation.found, .live-number.same")).toHaveText(["§ 1", "64,400"]);
  await ui.showInSide("Data");
  await expect(ui.data).toContainText("example-sales.csv");
  await ui.tab("Dough calculator").click();
  await ui.preview.getByLabel("Loaves").fill("1");
  await expect(ui.preview.getByText("Flour 464 g")).toBeVisible();
});
