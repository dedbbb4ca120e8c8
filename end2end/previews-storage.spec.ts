// What a page expects of a browser, and a sandbox takes away: storage, files and links.
import { expect, htmlPage, test } from "./support/preview";
import { button } from "./support/screen";

const toDo = (title: string) => `<script>const tasks = JSON.parse(localStorage.getItem("tasks") ?? "[]");</script>
<h1>${title}</h1><form><input aria-label="Task"></form><ul></ul>
<script>
const draw = () => (document.querySelector("ul").innerHTML = tasks.map((task) => "<li>" + task).join(""));
document.forms[0].onsubmit = (event) => {
  event.preventDefault();
  tasks.push(event.target[0].value);
  localStorage.setItem("tasks", JSON.stringify(tasks));
  draw();
};
draw();
</script>`;

test("localStorage works from the first line, and lasts across reloads and versions until it is reset", async ({ ui, api, preview }) => {
  const id = await preview.show("html", toDo("To do"));
  const tasks = preview.frame.getByRole("listitem");
  await expect(ui.panel.locator("iframe")).toHaveAttribute("sandbox", "allow-scripts allow-forms");
  await preview.frame.getByRole("textbox").fill("Buy milk");
  await preview.frame.getByRole("textbox").press("Enter");
  await expect.poll(() => preview.stored(id)).toEqual({ tasks: '["Buy milk"]' });
  await ui.reload();
  await expect(tasks).toHaveText(["Buy milk"]);

  await api.addVersion(id, { content: toDo("Chores") });
  await expect(preview.frame.getByRole("heading")).toHaveText("Chores");
  await expect(tasks).toHaveText(["Buy milk"]);

  await preview.openConsole();
  await preview.button("Reset storage").click();
  await ui.confirm("Reset this page's storage?", "Reset");
  await expect.poll(() => preview.stored(id)).toEqual({});
  await expect(preview.frame.getByRole("list")).toBeAttached();
  await expect(tasks).toHaveCount(0);
});

test("each artifact has its own storage, and none is the app's", async ({ page, preview }) => {
  const source = "<p></p><script>document.querySelector('p').append('Found ' + localStorage.length); localStorage.mine = 'yes'</script>";
  const first = await preview.show("html", source);
  await expect.poll(() => preview.stored(first)).toEqual({ mine: "yes" });
  await preview.show("html", source);
  await expect(preview.frame.getByRole("paragraph")).toHaveText("Found 0");
  expect(await page.evaluate(() => localStorage.getItem("mine"))).toBeNull();
});

test("sessionStorage and cookies last while the tab does", async ({ ui, preview }) => {
  const count = `sessionStorage.runs = Number(sessionStorage.runs ?? 0) + 1;
document.cookie = "run" + sessionStorage.runs + "=yes; path=/";
document.cookie = "gone=yes"; document.cookie = "gone=; max-age=0";
document.querySelector("p").append(document.cookie);`;
  await preview.show("html", `<p></p><script>${count}</script>`);
  await expect(preview.frame.getByRole("paragraph")).toHaveText("run1=yes");
  await preview.button("Reload the preview").click();
  await expect(preview.frame.getByRole("paragraph")).toHaveText("run1=yes; run2=yes");
  await ui.reload();
  await expect(preview.frame.getByRole("paragraph")).toHaveText("run1=yes");
});

test("storage holds 1 MB, and refuses more as a browser does", async ({ preview }) => {
  const id = await preview.show("html", '<script>\nlocalStorage.a = "\\n".repeat(999_000);\nlocalStorage.b = "é".repeat(600);\n</script>');
  await expect(preview.entries).toHaveText([/QuotaExceededError.*line 3$/]);
  await expect.poll(async () => Object.entries(await preview.stored(id)).map(([key, value]) => [key, value.length])).toEqual([["a", 999_000]]);
});

test("a page that prints says that a preview cannot", async ({ preview }) => {
  await preview.show("html", '<button onclick="print()">Print</button>');
  await button(preview.frame, "Print").click();
  await expect(preview.dialog).toContainText("A preview cannot print. Download the page");
});

test("a link to another site asks first, and opens in a new tab that cannot reach back", async ({ context, preview, otherSite }) => {
  const body = `<a href="${otherSite.url}/docs">Docs</a> <a href="#end">Down</a><h2 id="end" style="margin-top: 300vh">End</h2>`;
  await preview.show("html", htmlPage("Links", body));
  await preview.frame.getByRole("link", { name: "Docs" }).click();
  await expect(preview.dialog).toContainText(`${otherSite.url}/docs`);
  await button(preview.dialog, "Cancel").click();
  expect(otherSite.requests).toEqual([]);

  await preview.frame.getByRole("link", { name: "Docs" }).click();
  const [tab] = await Promise.all([context.waitForEvent("page"), button(preview.dialog, "Open in a new tab").click()]);
  await expect(tab).toHaveURL(`${otherSite.url}/docs`);
  expect(await tab.evaluate(() => [window.opener, document.referrer])).toEqual([null, ""]);
  await tab.close();

  await preview.frame.getByRole("link", { name: "Down" }).click();
  await expect(preview.frame.getByRole("heading", { name: "End" })).toBeInViewport();
});
