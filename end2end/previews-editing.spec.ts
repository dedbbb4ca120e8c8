// Working on a preview: pointing at it, editing it live, and getting out of a loop.
import { COUNTER, expect, gate, htmlPage, test, toolCall } from "./support/preview";
import { button, link } from "./support/screen";

test("pointing at the second of two equal elements sends its source, and changes only it", async ({ page, ui, model, preview }) => {
  const buy = `<button onclick="this.textContent = 'Bought'">Buy</button>`;
  await preview.show("html", htmlPage("Shop 😀", `${buy}\n${buy}`).replaceAll("\n", "\r\n"));
  model.reply(toolCall("replace_selection", { content: "<button>Order</button>" })).reply("Done.");
  await expect(preview.frame.getByRole("button")).toHaveCount(2);
  await preview.button("Point and ask").click();
  await preview.frame.getByRole("button").last().click();
  await expect(preview.frame.getByRole("button")).toHaveText(["Buy", "Buy"]);
  await expect(preview.button("Point and ask")).toHaveAttribute("aria-pressed", "false");

  await ui.askBar.getByRole("textbox", { name: "Change to ask for" }).fill("Call it Order");
  await page.keyboard.press("Enter");
  await expect(preview.frame.getByRole("button")).toHaveText(["Buy", "Order"]);
  expect(model.requests[0].prompt).toContain(`\n${buy}\n</selection>`);
});

test("pointing at a component of the kit sends that, and not what is around it", async ({ page, ui, model, preview }) => {
  const badge = '<Badge variant="outline">Low</Badge>';
  await preview.show("react", `import { Badge } from "@/components/ui/badge";\nexport default () => <div><h1>Stock</h1>${badge}</div>;`);
  model.reply("It is.");
  await expect(preview.frame.getByText("Low")).toBeVisible();
  await preview.button("Point and ask").click();
  await preview.frame.getByText("Low").click();
  await ui.askBar.getByRole("textbox", { name: "Change to ask for" }).fill("Is it red?");
  await page.keyboard.press("Enter");
  await expect(ui.chat).toContainText("It is.");
  expect(model.requests[0].prompt).toContain(`\n${badge}\n</selection>`);
});

test("a request about a pointed element may change the page's style", async ({ page, ui, model, preview }) => {
  const id = await preview.show("html", htmlPage("Shop", "<button>Buy</button>", "<style>\nbutton { color: navy; }\n</style>\n"));
  const buy = button(preview.frame, "Buy");
  const edits = [{ find: "</style>", replace: "button:hover { color: red; }\n</style>" }];
  model.reply(toolCall("edit_artifact", { artifact_id: id, edits })).reply("It turns red now.");
  await expect(buy).toBeVisible();
  await preview.button("Point and ask").click();
  await buy.click();
  await ui.askBar.getByRole("textbox", { name: "Change to ask for" }).fill("Make it red on hover");
  await page.keyboard.press("Enter");
  await expect(ui.version).toHaveValue("2");
  await expect(async () => {
    await buy.hover();
    await expect(buy).toHaveCSS("color", "rgb(255, 0, 0)", { timeout: 500 });
  }).toPass({ timeout: 10_000 });
});

const POINTED = {
  react: [COUNTER, "Count 0", '<button className="p-4" onClick={() => setCount(count + 1)}> <Plus /> Count {count} </button>'],
  svg: ['<svg viewBox="0 0 90 40"><rect width="9" height="9"/><text y="30">Label</text></svg>', "Label", '<text y="30">Label</text>'],
  mermaid: ["graph LR\n  A[Order] --> B\n  B --> C[Ship]\n", "Ship", "B --> C[Ship]"],
};

for (const [kind, [source, text, quoted]] of Object.entries(POINTED)) {
  test(`pointing in ${kind} quotes the source of that part`, async ({ ui, preview }) => {
    await preview.show(kind, source);
    await expect(preview.frame.getByText(text)).toBeVisible();
    await preview.button("Point and ask").click();
    await preview.frame.getByText(text).click();
    await expect(ui.askBar).toHaveText(new RegExp(`^\\s*${quoted.replace(/\W/g, "\\$&")}\\s*Shorter`));
  });
}

test("Escape ends pointing, and leaves the panel open", async ({ page, preview }) => {
  await preview.show("react", COUNTER);
  await expect(button(preview.frame, "Count 0")).toBeVisible();
  await preview.button("Point and ask").click();
  await page.keyboard.press("Escape");
  await button(preview.frame, "Count 0").click();
  await expect(button(preview.frame, "Count 1")).toBeVisible();
});

test("the preview follows typing beside the source, takes no focus and stores nothing until saved", async ({ page, ui, preview }) => {
  const id = await preview.show("html", "<input><script>document.querySelector('input').focus(); localStorage.title = 'old'</script>\n");
  const editor = ui.panel.getByRole("textbox", { name: "Artifact text" });
  await expect.poll(() => preview.stored(id)).toEqual({ title: "old" });
  await preview.button("Edit").click();
  await editor.press("ControlOrMeta+End");
  await page.keyboard.type("<h1>Draft");
  await expect(preview.frame.getByRole("heading")).toHaveText("Draft");
  await page.keyboard.type(" two</h1><script>localStorage.title = 'new'; oops()</script>");
  await expect(preview.frame.getByRole("heading")).toHaveText("Draft two");
  await expect(preview.entries).toHaveText([/oops is not definedline 2$/]);
  await expect(editor).toBeInViewport();
  await expect(editor).toBeFocused();

  // A run begins by saving whatever the one before left unsaved.
  await page.keyboard.type("<h2>End");
  await expect(preview.frame.getByRole("heading", { name: "End" })).toBeVisible();
  expect(await preview.stored(id)).toEqual({ title: "old" });
  await preview.button("Save version").click();
  await expect(ui.version).toHaveValue("2");
  await expect.poll(() => preview.stored(id)).toEqual({ title: "new" });
});

test("a page keeps its state behind the Source tab, and loses it to Reload and Stop", async ({ ui, preview }) => {
  await preview.show("react", COUNTER);
  await button(preview.frame, "Count 0").click();
  await preview.button("Code").click();
  await preview.button("Preview").click();
  await expect(button(preview.frame, "Count 1")).toBeVisible();
  await preview.button("Reload the preview").click();
  await button(preview.frame, "Count 0").click();
  await preview.button("Stop the preview").click();
  await expect(ui.panel.locator("iframe")).toHaveCount(0);
  await preview.button("Run again").click();
  await expect(button(preview.frame, "Count 0")).toBeVisible();
});

test("a page may reload itself, or write itself anew", async ({ preview }) => {
  const body = `<h1></h1><script>document.querySelector("h1").append("Run " + (sessionStorage.runs = Number(sessionStorage.runs ?? 0) + 1))</script>
<button onclick="location.reload()">Again</button><button onclick="document.write('<h1>New</h1><button onclick=oops()>Break</button>')">Write</button>`;
  await preview.show("html", body);
  await button(preview.frame, "Again").click();
  await expect(preview.frame.getByRole("heading")).toHaveText("Run 2");
  await button(preview.frame, "Write").click();
  await button(preview.frame, "Break").click();
  await expect(preview.entries).toHaveText([/oops is not defined/]);
});

test("in its own tab a page is as sandboxed, and has its storage", async ({ context, ui, preview }) => {
  const id = await preview.show("html", "<p></p><script>document.querySelector('p').append(origin, ' ', localStorage.runs = Number(localStorage.runs ?? 0) + 1)</script>");
  await expect.poll(() => preview.stored(id)).toEqual({ runs: "1" });
  const [tab] = await Promise.all([context.waitForEvent("page"), link(ui.panel, "Open in its own tab").click()]);
  await expect(tab.locator("iframe").contentFrame().getByRole("paragraph")).toHaveText("null 2");
  await expect(tab.locator("iframe")).toHaveAttribute("sandbox", "allow-scripts allow-forms");
  await expect(tab).toHaveTitle(/Sample/);
});

test("an endless loop is ended at its line, and the rest of the page runs", async ({ preview }) => {
  await preview.show("html", "<script>\nwhile (true) {}\n</script><h1>After</h1>");
  await expect(preview.entries).toHaveText([/This loop ran for over 4 seconds.*line 2$/]);
  await expect(preview.frame.getByRole("heading")).toHaveText("After");
});

test.describe("a loop that cannot be ended from within", () => {
  const FROZEN = '<h1>Frozen</h1><script>console.log("Freezing"); setTimeout(() => eval("for (;;) {}"))</script>';

  test("can be stopped, and the next page runs", async ({ ui, api, preview }) => {
    const id = await preview.show("html", FROZEN);
    await preview.openConsole();
    await expect(preview.log).toContainText("Freezing");
    await preview.button("Stop the preview").click();
    await expect(ui.panel).toContainText("The preview is stopped.");
    await api.addVersion(id, { content: "<h1>Thawed</h1>" });
    await expect(preview.frame.getByRole("heading")).toHaveText("Thawed");
  });

  test("is closed unasked, and is not started again by a reload", async ({ ui, preview }) => {
    await preview.show("html", FROZEN);
    await expect(preview.log).toContainText("The page stopped answering", { timeout: 20_000 });
    await ui.reload();
    await expect(ui.panel).toContainText("This page got stuck last time");
    await expect(ui.panel.locator("iframe")).toHaveCount(0);
    await expect(preview.button("Run again")).toBeVisible();
  });
});

test("code is coloured while it is edited, and a page's long lines wrap beside its preview", async ({ ui, api, preview }) => {
  const editor = ui.panel.getByRole("textbox", { name: "Artifact text" });
  const colour = (text: string) => editor.getByText(text, { exact: true }).first().evaluate((token) => getComputedStyle(token).color);
  await preview.show("html", `<p>${"A long line. ".repeat(30)}</p><script>const one = "text";</script>`);
  await preview.button("Edit").click();
  const [keyword, string] = [await colour("const"), await colour('"text"')];
  expect(new Set([keyword, string, await colour("p")]).size).toBe(3);
  await expect(editor.getByText("const")).toBeInViewport();

  const chat = await api.createChat();
  await ui.open(`/c/${chat}?artifact=${await api.createArtifact(chat, "code", "a.py", { content: 'def a():\n    return "text"\n', language: "python" })}`);
  await preview.button("Edit").click();
  expect([await colour("def"), await colour('"text"')]).toEqual([keyword, string]);
});

test("a preview is busy until its page has loaded", async ({ page, ui, preview }) => {
  const frame = gate();
  await page.route("**/storage", (route) => frame.pass().then(() => route.continue()));
  await preview.show("html", "<h1>Here</h1>");
  await expect(ui.panel.locator("[aria-busy=true]")).toBeVisible();
  frame.release();
  await expect(preview.frame.getByRole("heading")).toHaveText("Here");
  await expect(ui.panel.locator("[aria-busy=true]")).toHaveCount(0);
});
