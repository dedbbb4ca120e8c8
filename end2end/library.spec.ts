// The library of starred messages.
import type { Locator } from "@playwright/test";
import { expect, fence, lines, python, test } from "./support/fixtures";
import { button, link } from "./support/screen";

async function star(message: Locator): Promise<void> {
  await button(message, "Star message").click();
  await expect(button(message, "Star message")).toHaveAttribute("aria-pressed", "true");
}

test("starred messages are listed, searched and unstarred", async ({ page, ui, model }) => {
  model.reply("Ride the funicular.").reply(fence("python budget.py", python("cost")));
  const entries = page.getByRole("article", { name: "Plan Lisbon" });
  await ui.open("/");
  await ui.ask("Plan Lisbon");
  await star(ui.reply);
  await ui.ask("And a budget");
  await star(ui.reply);
  await ui.openDrawer();
  await link(ui.drawer, "Starred messages").click();
  await expect(entries).toHaveCount(2);
  await button(entries, /budget\.py/).click();
  await expect(ui.panel).toContainText("cost_20 = 20");
  await button(ui.panel, "Close").click();

  await page.getByRole("searchbox", { name: "Search starred messages" }).fill("funicular");
  await expect(entries).toHaveText([/Ride the funicular\./]);
  await button(entries, "Unstar").click();
  await expect(page.getByText("No starred messages match")).toBeVisible();
  await ui.open("/library");
  await expect(entries).toHaveText([/budget\.py/]);
});

test("a starred message leads to its place in a long chat", async ({ page, ui, api, model }) => {
  const chat = await api.createChat("Long chat");
  const filler = lines(40, (number) => `Paragraph ${number}.\n`);
  for (const reply of [filler, "The one to keep.", filler]) {
    model.reply(reply);
    await api.turn(chat, "Go on");
  }
  const kept = ui.replies.filter({ hasText: "The one to keep." });
  await ui.open(`/c/${chat}`);
  await expect(kept).not.toBeInViewport();
  await star(kept);

  await ui.open("/library");
  await link(page, "Long chat").click();
  await expect(kept).toBeInViewport();
  await expect(button(kept, "Star message")).toHaveAttribute("aria-pressed", "true");
});
