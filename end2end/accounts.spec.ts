// The first account, signing in and out, and API tokens.
import { expect, newUser, test } from "./support/fixtures";
import { button, link, submit } from "./support/screen";

test.describe("on a new server", () => {
  test.use({ signedIn: false });

  test("the first visitor makes the account, and then sign-up is closed", async ({ page, ui, launch, user }) => {
    const app = await launch({ TANDEM_SIGNUP: undefined });
    await ui.open(app.url);
    await expect(page.getByRole("heading", { name: "Create the first account" })).toBeVisible();
    await submit(page, user, "Create account");
    await expect(ui.composer).toBeVisible();
    await ui.hydrated();

    await ui.openDrawer();
    await link(ui.drawer, "Settings").click();
    await expect(page.getByRole("region", { name: "Account" })).toContainText(user.email);
    await button(page, "Sign out").click();
    await expect(page.getByRole("heading", { name: "Sign in" })).toBeVisible();
    await expect(button(page, "I need an account")).toHaveCount(0);

    await ui.open(`${app.url}/settings`);
    await expect(page).toHaveURL(/\/login\?/);
  });
});

test("signing in leads back to the page that was asked for", async ({ page, context, ui, api, user, browserConsole }) => {
  browserConsole.allowFailedRequest(/401 .*\/sign_in/);
  const chat = await api.createChat("Private plans");
  const artifact = await api.createArtifact(chat, "markdown", "Notes", { content: "Hello" });
  const path = `/c/${chat}?artifact=${artifact}`;
  await context.clearCookies();

  await ui.open(path);
  await expect(page).toHaveURL(/\/login\?/);
  await submit(page, { ...user, password: "not the password" }, "Sign in");
  await expect(page.getByRole("alert")).toHaveText("The email or password is wrong.");

  await submit(page, user, "Sign in");
  await expect(page).toHaveURL(path);
  await expect(ui.title).toHaveText("Private plans");
  await expect(ui.panelTitle).toHaveText("Notes");
});

test("a new account stays on this site, and cannot open another's chat", async ({ page, context, ui, api, otherSite, browserConsole }) => {
  const chat = await api.createChat("Private plans");
  browserConsole.allowFailedRequest(new RegExp(`404 .*/c/${chat}`));
  await context.clearCookies();

  await ui.open(`/login?next=${encodeURIComponent(otherSite.url.replace("http:", ""))}`);
  await button(page, "I need an account").click();
  await submit(page, newUser(), "Create account");
  await expect(ui.composer).toBeVisible();
  await expect(page).toHaveURL("/");

  await ui.open(`/c/${chat}`);
  await expect(page.getByRole("alert")).toContainText("There is no such chat.");
  await expect(page.getByRole("banner").getByRole("link", { name: "Tandem" })).toBeVisible();
  expect(await page.content()).not.toContain("Private plans");
});

test("a token is shown once, and works until it is revoked", async ({ page, ui, api, request }) => {
  await api.createChat("Seen by a script");
  await ui.open("/settings");
  const tokens = page.getByRole("region", { name: "API tokens" });
  for (const name of ["Old", "Backups"]) {
    await tokens.getByRole("textbox", { name: "Token name" }).fill(name);
    await button(tokens, "Create token").click();
    await expect(button(tokens, `Revoke ${name}`)).toBeVisible();
  }
  const token = await tokens.getByRole("code").innerText();
  await button(tokens, "Revoke Old").click();
  await ui.confirm("Revoke this token?", "Revoke");
  await expect(tokens.getByRole("listitem")).toHaveCount(1);
  await expect(tokens.getByRole("code")).toHaveText(token);
  await button(tokens, "Copy token").click();
  await ui.expectCopied(token);

  const listChats = () => request.get("/api/app/threads", { headers: { authorization: `Bearer ${token}` } });
  expect(await (await listChats()).json()).toMatchObject({ threads: [{ title: "Seen by a script" }] });

  await ui.reload();
  await expect(tokens.getByRole("listitem")).toContainText("Backups");
  expect(await page.content()).not.toContain(token);

  await button(tokens, "Revoke Backups").click();
  await ui.confirm("Revoke this token?", "Revoke");
  await expect(tokens).toContainText("You have no tokens.");
  expect((await listChats()).status()).toBe(401);
});

test("an address that leads nowhere is a 404 with a way back", async ({ page, browserConsole }) => {
  browserConsole.allowFailedRequest(/404 .*\/nowhere/);
  expect((await page.goto("/nowhere"))?.status()).toBe(404);
  await expect(page.getByRole("alert")).toContainText("There is no such page.");
  await expect(page.getByRole("link", { name: "Start a new chat" })).toHaveAttribute("href", "/");
});
