// Changing a password, deleting an account, and the admin's invitations and list of people.
import { expect, mcpConfiguration, newUser, section, signUp, test } from "./support/outside";
import { button, Screen, submit } from "./support/screen";

test("a new password needs the present one, signs out other browsers, and revokes the tokens unless they are kept", async ({ page, ui, user, visitor, request, browserConsole }) => {
  browserConsole.allowFailedRequest(/40[13] .*\/(change_password|sign_in|who_is_signed_in)/);
  const elsewhere = new Screen(visitor);
  await elsewhere.open("/login");
  await submit(visitor, user, "Sign in");
  await expect(elsewhere.composer).toBeVisible();

  await ui.open("/settings");
  const { headers } = await mcpConfiguration(page);
  const statusWithToken = async () => (await request.get("/api/app/threads", { headers })).status();
  const outcome = section(page, "Account").getByRole("status");
  await page.getByText("Change password").click();
  await page.getByLabel("Keep my API tokens working").check();
  await page.getByLabel("Current password").fill("not the password");
  await page.getByLabel("New password").fill("a staple for now");
  await button(page, "Save password").click();
  await expect(page.getByRole("alert")).toContainText("That is not your present password.");
  await page.getByLabel("Current password").fill(user.password);
  await button(page, "Save password").click();
  await expect(outcome).toHaveText("Changed. You are signed out everywhere else.");
  await expect(page.getByLabel("New password")).toHaveValue("");
  expect(await statusWithToken()).toBe(200);

  await ui.reload();
  await page.getByText("Change password").click();
  await page.getByLabel("Current password").fill("a staple for now");
  await page.getByLabel("New password").fill("a staple at last");
  await button(page, "Save password").click();
  await expect(outcome).toHaveText("Changed. You are signed out everywhere else, and your API tokens are revoked.");
  await expect(section(page, "API tokens")).toContainText("You have no tokens.");
  expect(await statusWithToken()).toBe(401);
  await ui.reload();
  await expect(section(page, "Account")).toContainText(user.email);

  await elsewhere.reload();
  await submit(visitor, user, "Sign in");
  await expect(visitor.getByRole("alert")).toHaveText("The email or password is wrong.");
  await submit(visitor, { ...user, password: "a staple at last" }, "Sign in");
  await expect(elsewhere.composer).toBeVisible();
});

test("deleting an account ends its sign-in and its links", async ({ page, context, app, ui, api, browserConsole }) => {
  browserConsole.allowFailedRequest(/401 .*\/sign_in/);
  // The first account on a server is the admin, who cannot leave while there are others.
  const user = await signUp(context, app);
  const chat = await api.createChatWith("Hello");
  const url = await api.shareDocument(chat);
  await expect(await page.request.get(url)).toBeOK();

  await ui.open("/settings");
  await page.getByText("Delete account").click();
  await page.getByLabel("Your password").fill(user.password);
  await button(page, "Delete my account").click();
  await ui.confirm("Delete your account?", "Delete everything");
  await expect(page).toHaveURL(/\/login/);
  await submit(page, user, "Sign in");
  await expect(page.getByRole("alert")).toHaveText("The email or password is wrong.");
  expect((await page.request.get(url)).status()).toBe(404);
});

test("an invitation lets one person in, whom the admin can disable and enable", async ({ page, context, ui, launch, visitor, browserConsole }) => {
  browserConsole.allowFailedRequest(/403 .*\/sign_(in|up)/);
  const app = await launch({ TANDEM_SIGNUP: undefined });
  const [people, guest, theirs] = [section(page, "People"), newUser(), new Screen(visitor)];
  await signUp(context, app);
  await ui.open(`${app.url}/settings`);
  await button(people, "Invite someone").click();
  const invitation = await people.getByRole("status").locator("code").innerText();
  await expect(button(people, "Revoke invitation")).toBeVisible();

  await theirs.open(invitation);
  await submit(visitor, guest, "Create account");
  await expect(theirs.composer).toBeVisible();
  await theirs.open(`${app.url}/settings`);
  await expect(section(visitor, "Account")).toContainText(guest.email);
  await expect(section(visitor, "People")).toHaveCount(0);

  await ui.reload();
  await expect(button(people, "Revoke invitation")).toHaveCount(0);
  const row = people.getByRole("listitem").filter({ hasText: guest.email });
  await button(row, "Disable").click();
  await ui.confirm("Disable this account?", "Disable");
  await expect(row).toContainText("Disabled");
  await theirs.reload();
  await submit(visitor, guest, "Sign in");
  await expect(visitor.getByRole("alert")).toHaveText("The admin has disabled this account.");

  await theirs.open(invitation);
  await submit(visitor, newUser(), "Create account");
  await expect(visitor.getByRole("alert")).toContainText("This invitation has been used");

  await button(row, "Enable").click();
  await expect(row).not.toContainText("Disabled");
  await button(visitor, "I already have an account").click();
  await submit(visitor, guest, "Sign in");
  await expect(theirs.composer).toBeVisible();
});
