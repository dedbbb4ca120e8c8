// A preview's `localStorage` on its way to the server: from two tabs, without a server, and when it is reset.
import { readFile } from "node:fs/promises";
import type { BrowserContext, Page } from "@playwright/test";
import { expect, Preview, test } from "./support/preview";
import { button, Screen } from "./support/screen";

/** Takes `key=value`, `key=` to remove one, or `clear`. It shows all that it has, and the `storage` events that it got. */
const KEYS = `<form><input aria-label="Change"></form><h1></h1><ul></ul><script>
const draw = () => (document.querySelector("h1").textContent = "Has " + Object.entries(localStorage).sort().join(" "));
document.forms[0].onsubmit = (event) => {
  event.preventDefault();
  const [key, value] = event.target[0].value.split("=");
  if (key === "clear") localStorage.clear();
  else if (value) localStorage[key] = value === "big" ? "x".repeat(600_000) : value;
  else localStorage.removeItem(key);
  draw();
};
onstorage = ({ key, oldValue, newValue, storageArea }) => {
  if (storageArea === localStorage) document.querySelector("ul").innerHTML += "<li>" + key + ": " + oldValue + " to " + newValue;
  draw();
};
draw();
</script>`;

const STORAGE = "**/artifacts/*/storage";
const UNSAVED = /^The page's changes are not saved yet/;

async function change(preview: Preview, text: string): Promise<void> {
  await preview.frame.getByRole("textbox").fill(text);
  await preview.frame.getByRole("textbox").press("Enter");
}

const shown = (preview: Preview) => preview.frame.getByRole("heading");
const failStorage = (context: BrowserContext) => context.route(STORAGE, (route) => route.fulfill({ status: 503 }));
const keptInBrowser = (page: Page) => page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("tandem.unsaved.")));

async function store(page: Page, id: number, items: Record<string, string>): Promise<void> {
  await expect(await page.request.put(`/api/app/artifacts/${id}/storage`, { data: { items } })).toBeOK();
}

test("two tabs keep each other's keys, and each hears of the other's", async ({ page, context, api, preview }) => {
  const id = await preview.show("html", KEYS);
  const tab = await context.newPage();
  const screen = new Screen(tab);
  const other = new Preview(tab, screen, api);
  await screen.open(page.url());
  await expect(shown(other)).toHaveText("Has");

  await change(preview, "a=1");
  await expect.poll(() => preview.stored(id)).toEqual({ a: "1" });
  await change(other, "b=2");
  await expect(other.frame.getByRole("listitem")).toHaveText(["a: null to 1"]);
  expect(await preview.stored(id)).toEqual({ a: "1", b: "2" });

  // The first tab has not heard of `b`, so clearing its storage leaves that.
  const [request] = await Promise.all([page.waitForRequest((request) => request.method() === "PATCH"), change(preview, "clear")]);
  expect(request.postDataJSON()).toEqual({ set: {}, remove: ["a"], expected: { a: "1" } });
  await expect(shown(preview)).toHaveText("Has b,2");

  // A headless tab is never hidden.
  await tab.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(other.frame.getByRole("listitem")).toHaveText(["a: null to 1", "a: 1 to null"]);
});

test("a change made offline is shown as unsaved, and is sent once the server is back", async ({ page, context, preview, browserConsole }) => {
  browserConsole.allowFailedRequest(/ERR_INTERNET_DISCONNECTED/);
  const id = await preview.show("html", KEYS);
  await expect(shown(preview)).toHaveText("Has");
  await page.waitForLoadState("load");
  await context.setOffline(true);
  await change(preview, "a=1");
  await expect(preview.notices).toHaveText([UNSAVED]);
  await expect(preview.button("Dismiss")).toBeHidden();
  await context.setOffline(false);
  await expect(preview.notices).toHaveCount(0);
  expect(await preview.stored(id)).toEqual({ a: "1" });
  expect(await keptInBrowser(page)).toEqual([]);
});

test("a save that hangs is shown as unsaved, and the page can still be reloaded", async ({ context, preview }) => {
  await preview.show("html", KEYS);
  await expect(shown(preview)).toHaveText("Has");
  await context.route(STORAGE, () => undefined);
  await change(preview, "a=1");
  await expect(preview.notices).toHaveText([UNSAVED]);
  await preview.button("Reload the preview").click();
  await expect(preview.frame.getByRole("textbox")).toHaveValue("");
  await expect(shown(preview)).toHaveText("Has a,1");
});

test("unsaved changes outlast a reload while the server fails", async ({ page, context, ui, preview, browserConsole }) => {
  browserConsole.allowFailedRequest(/503/);
  const id = await preview.show("html", KEYS);
  await change(preview, "a=1");
  await expect.poll(() => preview.stored(id)).toEqual({ a: "1" });
  await failStorage(context);
  await change(preview, "a=2");
  await expect(preview.notices).toHaveText([UNSAVED]);
  await ui.reload();
  await expect(shown(preview)).toHaveText("Has a,2");
  await expect(preview.notices).toHaveText([UNSAVED]);

  await context.unroute(STORAGE);
  await expect(preview.notices).toHaveCount(0);
  expect(await preview.stored(id)).toEqual({ a: "2" });
  expect(await keptInBrowser(page)).toEqual([]);
});

test("leaving asks first when the browser cannot keep what is unsaved", async ({ page, context, preview, browserConsole }) => {
  browserConsole.allowFailedRequest(/503/);
  await preview.show("html", KEYS);
  await expect(shown(preview)).toHaveText("Has");
  await failStorage(context);
  await page.evaluate(() => localStorage.setItem("filler", "x".repeat(5_000_000)));
  await change(preview, "a=big");
  await expect(preview.notices).toHaveText([/not saved yet\. Keep this tab open/]);
  const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  expect(dialog.type()).toBe("beforeunload");
  await dialog.dismiss();
});

test("after a failed load, new keys are saved and the page starts again with all its data", async ({ page, context, ui, preview, browserConsole }) => {
  browserConsole.allowFailedRequest(/503/);
  const id = await preview.show("html", KEYS);
  await store(page, id, { a: "1" });
  await failStorage(context);
  await ui.reload();
  await expect(preview.notices).toHaveText([/could not be loaded/]);
  await change(preview, "b=2");
  await expect(preview.notices).toHaveText([UNSAVED]);

  await context.unroute(STORAGE);
  await expect(shown(preview)).toHaveText("Has a,1 b,2");
  await expect(preview.frame.getByRole("textbox")).toHaveValue("");
  await expect(preview.notices).toHaveCount(0);
  expect(await preview.stored(id)).toEqual({ a: "1", b: "2" });
});

for (const [choice, kept] of [["The stored data", "old"], ["My changes", "new"]]) {
  test(`after a failed load, a stored key is replaced only by choice: ${choice}`, async ({ page, context, ui, preview, browserConsole }) => {
    browserConsole.allowFailedRequest(/503/);
    const id = await preview.show("html", KEYS);
    await store(page, id, { a: "old" });
    await failStorage(context);
    await ui.reload();
    await change(preview, "a=new");
    await expect(preview.notices).toHaveText([UNSAVED]);

    await context.unroute(STORAGE);
    await expect(preview.notices).toHaveText([/would replace other stored data/]);
    expect(await preview.stored(id)).toEqual({ a: "old" });
    await ui.confirm("Which data should the page keep?", choice);
    await expect(preview.notices).toHaveCount(0);
    await expect(shown(preview)).toHaveText(`Has a,${kept}`);
    expect(await preview.stored(id)).toEqual({ a: kept });
  });
}

test("a change that does not fit beside another tab's is shown as unsaved until there is room", async ({ page, preview, browserConsole }) => {
  browserConsole.allowFailedRequest(/413/);
  const id = await preview.show("html", KEYS);
  await expect(shown(preview)).toHaveText("Has");
  await store(page, id, { a: "x".repeat(600_000) });
  await change(preview, "b=big");
  await expect(preview.notices).toHaveText([/^The page's changes are not saved\. .*MB/]);
  await expect(preview.frame.getByRole("listitem")).toHaveText([/^a: null to x/]);
  await change(preview, "b=small");
  await expect(preview.notices).toHaveCount(0);
  expect(Object.keys(await preview.stored(id))).toEqual(["a", "b"]);
});

test("Reset storage asks first, and then removes another tab's keys too", async ({ page, ui, preview }) => {
  const id = await preview.show("html", KEYS);
  await change(preview, "a=1");
  await expect.poll(() => preview.stored(id)).toEqual({ a: "1" });
  await preview.openConsole();
  await preview.button("Reset storage").click();
  await expect(button(preview.dialog, "Cancel")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(preview.dialog).toBeHidden();
  await change(preview, "b=2");
  await expect.poll(() => preview.stored(id)).toEqual({ a: "1", b: "2" });

  await store(page, id, { a: "1", b: "2", c: "3" });
  await preview.button("Reset storage").click();
  await ui.confirm("Reset this page's storage?", "Reset");
  await expect.poll(() => preview.stored(id)).toEqual({});
  await expect(shown(preview)).toHaveText("Has");
});

test("a page that another tab is just starting runs as soon as it has answered there", async ({ page, context, api, preview }) => {
  const id = await preview.show("html", KEYS);
  await expect(shown(preview)).toHaveText("Has");
  const [address, mark] = [page.url(), `tandem.preview-stuck.${id}.1.panel`];
  await page.goto("/settings");
  await page.evaluate((key) => localStorage.setItem(key, "true"), mark);
  const tab = await context.newPage();
  const screen = new Screen(tab);
  await screen.open(address);
  await expect(screen.panel).toContainText("got stuck last time");
  await page.evaluate((key) => localStorage.removeItem(key), mark);
  await expect(shown(new Preview(tab, screen, api))).toHaveText("Has");
});

test("a value that someone else has written since is not replaced unasked", async ({ page, preview, browserConsole }) => {
  browserConsole.allowFailedRequest(/409/);
  const id = await preview.show("html", KEYS);
  await expect(shown(preview)).toHaveText("Has");
  await store(page, id, { list: "theirs" });
  await change(preview, "list=mine");
  await expect(preview.dialog).toContainText("Which data should the page keep?");
  expect(await preview.stored(id)).toEqual({ list: "theirs" });
  await preview.dialog.getByRole("button", { name: /stored/ }).click();
  await expect(shown(preview)).toHaveText("Has list,theirs");
});

test("a page that ignores what another tab wrote does not replace it unasked", async ({ page, preview, browserConsole }) => {
  browserConsole.allowFailedRequest(/409/);
  const adds = `<button>Add</button><script>let list = localStorage.list ?? ""; document.querySelector("button").onclick = () => (localStorage.list = list += "x"); onstorage = () => document.body.append("Heard")</script>`;
  const id = await preview.show("html", adds);
  await preview.frame.getByRole("button").click();
  await expect.poll(() => preview.stored(id)).toEqual({ list: "x" });
  await store(page, id, { list: "xy" });
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect(preview.frame.locator("body")).toContainText("Heard");
  await preview.frame.getByRole("button").click();
  await expect(preview.dialog).toContainText("Which data should the page keep?");
  expect(await preview.stored(id)).toEqual({ list: "xy" });
  await preview.dialog.getByRole("button", { name: "My changes" }).click();
  await expect.poll(() => preview.stored(id)).toEqual({ list: "xx" });
});

/** Like most pages, it reads its list once and keeps it in memory. */
const ROWS = `<form><input aria-label="Row"></form><h1>Rows</h1><script>
const rows = JSON.parse(localStorage.rows ?? "[]");
document.forms[0].onsubmit = (event) => {
  event.preventDefault();
  rows.push(event.target[0].value);
  localStorage.rows = JSON.stringify(rows);
};
</script>`;

test("two tabs add rows to one list in turn, and all are kept with no question", async ({ page, context, api, preview, browserConsole }) => {
  browserConsole.allowFailedRequest(/409/);
  const id = await preview.show("html", ROWS);
  const tab = await context.newPage();
  const screen = new Screen(tab);
  const other = new Preview(tab, screen, api);
  await screen.open(page.url());
  await expect(shown(other)).toHaveText("Rows");
  const added: string[] = [];
  for (const [writer, row] of [[preview, "a"], [other, "b"], [preview, "c"], [other, "d"], [other, "e"], [preview, "f"]] as const) {
    await change(writer, row);
    added.push(row);
    await expect.poll(async () => (JSON.parse((await preview.stored(id)).rows ?? "[]") as string[]).sort()).toEqual(added);
  }
  for (const each of [preview, other]) await expect(each.dialog).toBeHidden();
});

test("a write that crosses another tab's value on its way out of the frame does not replace it", async ({ page, preview, browserConsole }) => {
  browserConsole.allowFailedRequest(/409/);
  // It writes twice on hearing of `first`, which is just before it would hear of `rows`.
  const crossing = `<h1>Rows</h1><script>onstorage = ({ key }) => {
    if (key !== "first") return;
    localStorage.rows = '["mine"]';
    queueMicrotask(() => (localStorage.rows = '["mine","more"]'));
  }</script>`;
  const id = await preview.show("html", crossing);
  await expect(shown(preview)).toHaveText("Rows");
  await store(page, id, { first: "1", rows: '["theirs"]' });
  await page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await expect.poll(async () => (await preview.stored(id)).rows).toBe('["theirs","mine","more"]');
});

test("a write that was sent before another tab's value arrived does not replace it", async ({ page, preview, browserConsole }) => {
  browserConsole.allowFailedRequest(/409/);
  const id = await preview.show("html", ROWS);
  await expect(shown(preview)).toHaveText("Rows");
  await store(page, id, { rows: '["theirs"]' });
  // The frame's message is held up until the tab has passed the stored value on.
  await page.evaluate(() => {
    const { get } = Object.getOwnPropertyDescriptor(MessageEvent.prototype, "data")!;
    Object.defineProperty(MessageEvent.prototype, "data", {
      get(this: MessageEvent) {
        const data = get!.call(this);
        if (data?.type !== "storage" || !this.isTrusted) return data;
        const { source } = this;
        document.dispatchEvent(new Event("visibilitychange"));
        setTimeout(() => dispatchEvent(new MessageEvent("message", { data, source })), 1000);
        return null;
      },
    });
  });
  await change(preview, "mine");
  await expect.poll(() => preview.stored(id)).toEqual({ rows: '["theirs","mine"]' });
});

test("values that cannot be merged can be downloaded before one is given up", async ({ page, ui, preview, browserConsole }) => {
  browserConsole.allowFailedRequest(/409/);
  await page.setViewportSize({ width: 390, height: 800 });
  const id = await preview.show("html", KEYS);
  await expect(shown(preview)).toHaveText("Has");
  await store(page, id, { note: "theirs" });
  await change(preview, "note=mine");
  await expect(preview.dialog).toBeInViewport({ ratio: 1 });
  const download = await preview.download("Download both");
  expect(JSON.parse(await readFile(await download.path(), "utf8"))).toEqual({ note: { mine: "mine", stored: "theirs" } });
  await ui.confirm("Which data should the page keep?", "The stored data");
  await expect(shown(preview)).toHaveText("Has note,theirs");
});
