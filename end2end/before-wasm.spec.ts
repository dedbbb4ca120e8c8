// The server's page is readable by itself, however long the wasm takes.
import { expect, fence, gate, test, TRIP } from "./support/fixtures";

test("a chat's messages and its document are readable before the wasm arrives", async ({ page, ui, api, model }) => {
  const chat = await api.createChatWith(TRIP);
  model.reply(`Take the **night train**.\n\n${fence("sh", "book --sleeper\n")}`);
  await api.turn(chat, "How do we get there?");
  const wasm = gate();
  await page.route("**/*.wasm", async (route) => {
    await wasm.pass();
    await route.continue();
  });

  await page.goto(`/c/${chat}`, { waitUntil: "commit" });
  await wasm.reached;
  await expect(ui.questions.getByText("How do we get there?")).toBeInViewport();
  await expect(ui.answer.getByRole("strong")).toHaveText("night train");
  await expect(ui.answer.getByText("book --sleeper")).toBeInViewport();
  await expect(ui.document.getByText(TRIP)).toBeInViewport();
  await expect(page.locator("body")).not.toHaveAttribute("data-ready");

  wasm.release();
  await ui.expectText(TRIP);
});
