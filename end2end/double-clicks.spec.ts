// A double click acts once.
import type { Locator } from "@playwright/test";
import { ORDERS } from "./support/data";
import { expect, gate, test } from "./support/fixtures";
import { box, button } from "./support/screen";

/** At a person's pace, so that the second click meets whatever the first one has put there. */
async function doubleClick(target: Locator): Promise<void> {
  await target.hover();
  const { x, y, width, height } = await box(target);
  await target.page().mouse.dblclick(x + width / 2, y + height / 2, { delay: 80 });
}

test("a double click on Send does not stop the reply", async ({ ui, api, model }) => {
  const rest = gate();
  model.reply("Go in", rest, " May.");
  await ui.open(`/c/${await api.createChat()}`);
  await ui.composer.fill("When?");
  await doubleClick(button(ui.chat, "Send"));
  await expect(ui.answer).toContainText("Go in");
  rest.release();
  await ui.turnEnded();
  await expect(ui.answers).toHaveText(["Go in May."]);
});

test("a double click on Restore adds one version", async ({ ui, api }) => {
  const chat = await api.createChat();
  const id = await api.createArtifact(chat, "markdown", "Notes", { content: "Old" });
  await api.addVersion(id, { content: "New" });
  await ui.open(`/c/${chat}?artifact=${id}&version=1`);
  await doubleClick(button(ui.panel, "Restore"));
  await expect(ui.version).toHaveValue("3");
  await ui.reload();
  await expect(ui.version.getByRole("option")).toHaveCount(3);
});

test("a double click on Create link makes one link", async ({ page, ui, api }) => {
  const dialog = page.getByRole("dialog", { name: "Share", exact: true });
  await ui.open(`/c/${await api.createChatWith("Some text")}`);
  await button(ui.document, "Share the document").click();
  await doubleClick(button(dialog, "Create link"));
  await expect(dialog.getByRole("listitem")).toHaveCount(1);
  await ui.reload();
  await button(ui.document, "Share the document").click();
  await expect(dialog.getByRole("listitem")).toHaveCount(1);
});

test("a double click on Create table makes one table", async ({ ui, api }) => {
  const chat = await api.createChat();
  await api.upload(chat, "orders.csv", ORDERS);
  await ui.open(`/c/${chat}`);
  await ui.showInSide("Data");
  await button(ui.data, "Make a chart").click();
  await expect(ui.dataset.getByRole("img", { name: /^Chart:/ })).toBeVisible();
  await doubleClick(button(ui.dataset, "Create table"));
  await expect(ui.panel.getByRole("table")).toBeVisible();
  await ui.reload();
  await ui.showInSide("Artifacts");
  await expect(ui.index.getByRole("listitem")).toHaveCount(1);
});
