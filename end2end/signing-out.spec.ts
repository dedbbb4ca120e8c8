// What becomes of a tab and its typing when a sign-in ends, by the user's own hand or not.
import type { Page } from "@playwright/test";
import { expect, newUser, test } from "./support/fixtures";
import { button, link, Screen, submit } from "./support/screen";

/** Ends the browser's sign-in without telling its pages. */
async function endSignIn(page: Page): Promise<void> {
  await expect(await page.request.post("/api/app/logout", { data: {} })).toBeOK();
}

test.beforeEach(({ browserConsole }) => browserConsole.allowFailedRequest(/401 .*\/api\//));

test("a tab whose sign-in ends says so, and the same user gets their typing back", async ({ page, ui, api, user, browserConsole }) => {
  browserConsole.allowFailedRequest(/ERR_FAILED .*\/save_/);
  const chat = await api.createChatWith("Saved.");
  await ui.open(`/c/${chat}`);
  await page.route("**/api/fn/save_*", (route) => route.abort());
  await ui.composer.fill("Half a thought");
  await ui.replaceText("Saved. Not yet.");
  await expect(ui.saveState).toHaveText("Not saved");

  await endSignIn(page);
  await expect(page.getByText("Your sign-in has ended. Sign in again")).toBeVisible();
  await page.unrouteAll();
  await submit(page, user, "Sign in");
  await expect(page).toHaveURL(`/c/${chat}`);
  await expect(ui.composer).toHaveValue("Half a thought");
  await api.expectDocument(chat, "Saved. Not yet.");
});

test("the next user is not shown what was typed before a sign-in ended", async ({ page, ui }) => {
  await ui.open("/");
  await ui.composer.fill("Half a thought");
  await endSignIn(page);
  await ui.composer.press("Enter");
  await expect(page).toHaveURL(/\/login\?ended/);
  await ui.hydrated();
  await button(page, "I need an account").click();
  await submit(page, newUser(), "Create account");
  await expect(page).toHaveURL("/");
  await ui.hydrated();
  await ui.composer.pressSequentially("Mine");
  await expect(ui.composer).toHaveValue("Mine");
});

test("a tab with an attachment stays, and goes on after a sign-in in another", async ({ page, context, ui, api, user }) => {
  const chat = await api.createChatWith("Before");
  await ui.open(`/c/${chat}`);
  await ui.chat.getByLabel("Files to attach").setInputFiles({ name: "notes.md", mimeType: "text/plain", buffer: Buffer.from("Notes") });
  await expect(button(ui.chat, "Remove notes.md")).toBeVisible();
  await endSignIn(page);

  const [other] = await Promise.all([context.waitForEvent("page"), link(page, "Sign in").click()]);
  await submit(other, user, "Sign in");
  await expect(link(page, "Sign in")).toHaveCount(0);
  await api.writeDocument(chat, "After");
  await ui.expectText("After");
  await expect(button(ui.chat, "Remove notes.md")).toBeVisible();
});

test.describe("when another user signs in beside a tab that an attachment holds", () => {
  const posted: string[] = [];

  test.beforeEach(async ({ page, context, ui, api }) => {
    await ui.open(`/c/${await api.createChatWith("Secret words")}`);
    await ui.chat.getByLabel("Files to attach").setInputFiles({ name: "notes.md", mimeType: "text/plain", buffer: Buffer.from("Notes") });
    await expect(button(ui.chat, "Remove notes.md")).toBeVisible();
    await endSignIn(page);

    const [other] = await Promise.all([context.waitForEvent("page"), link(page, "Sign in").click()]);
    await new Screen(other).hydrated();
    await button(other, "I need an account").click();
    await ui.composer.fill("Half a thought");
    await expect.poll(() => page.evaluate(() => Object.values(localStorage))).toContain("Half a thought");
    posted.length = 0;
    page.on("request", (request) => request.method() !== "GET" && posted.push(`${request.url()} ${request.postData()}`));
    await submit(other, newUser(), "Create account");
    await expect(page).toHaveURL("/");
    await ui.hydrated();
  });

  test("the tab leaves, and sends nothing", async ({ page, ui }) => {
    await expect(button(ui.chat, "Remove notes.md")).toHaveCount(0);
    expect(posted.join("\n")).not.toMatch(/Secret|Half a|notes\.md|send_message|create_thread|save_/);
    await ui.openDrawer();
    await expect(ui.drawer.getByText("No chats yet")).toBeVisible();
    expect(await page.content()).not.toContain("Secret words");
  });

  test("the first user's unsent text is gone from storage", async ({ page, ui }) => {
    await expect(ui.composer).toHaveValue("");
    expect(await page.evaluate(() => JSON.stringify({ ...localStorage, ...sessionStorage }))).not.toContain("Half a thought");
  });
});

test("signing out leaves nothing of the user in any tab, in storage or behind Back", async ({ page, ui, api, user, openTab }) => {
  const chat = await api.createChatWith("Secret words", "Private plans");
  const other = await openTab(`/c/${chat}`);
  await other.ui.composer.fill("Half a thought");
  await ui.open(`/c/${chat}`);
  await ui.openDrawer();
  await link(ui.drawer, "Settings").click();
  await button(page, "Sign out").click();

  const expectNothingIn = async (tab: Page) => {
    await expect(tab.getByRole("heading", { name: "Sign in" })).toBeVisible();
    const source = await tab.content();
    for (const secret of ["Secret words", "Private plans", "Half a thought", user.email]) expect(source).not.toContain(secret);
    await expect.poll(() => tab.evaluate(() => ({ ...localStorage, ...sessionStorage }))).toEqual({ "tandem.sign-in": "out" });
  };
  await expectNothingIn(page);
  await expectNothingIn(other.page);
  await page.goBack();
  await expect(page).toHaveURL(/\/login\?next/);
  await expectNothingIn(page);
});
