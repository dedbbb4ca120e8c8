// The report that `browsers/flows.ts` also writes in Firefox and WebKit.
import { expect, test } from "./support/fixtures";
import { writeReport } from "./support/report";

test("a report with a table, a picture and a footnote is written without a mark", async ({ page, ui, api }) => {
  const chat = await api.createChat();
  await ui.open(`/c/${chat}`);
  await writeReport(api, chat, {
    async type(text) {
      for (const key of text) await page.keyboard.press(key === "\t" ? "Tab" : key);
    },
    evaluate: (action, picture) => page.evaluate(action, picture),
    click: (selector) => page.locator(selector).click(),
    see: (selector, hasText) => expect(page.locator(selector, { hasText })).toBeVisible(),
  });
});
