// axe on every page and dialog: WCAG 2.2 AA and its best practices.
import AxeBuilder from "@axe-core/playwright";
import type { Locator, Page } from "@playwright/test";
import { drawing } from "./support/data";
import { expect, NO_MODEL, signUp } from "./support/fixtures";
import { addOtherKinds, createScene, openArtifact, showPane } from "./support/scene";
import { button, chatOf } from "./support/screen";
import { cite, pdf, SURVEY } from "./support/sources";
import { test } from "./support/team";

/** With `TANDEM_AXE=all`, every tour runs on every screen. Otherwise each has one, to keep the suite quick. */
const THOROUGH = process.env.TANDEM_AXE === "all";

/** Checks the page once `ready` is in sight. A fault fails the test at its end, so that one run lists them all. */
async function audit(page: Page, state: string, ready: Locator): Promise<void> {
  await expect(ready.first()).toBeVisible();
  // Loading axe takes longer than running it, so a page gets it once.
  const axeSource = (await page.evaluate(() => "axe" in window)) ? "void 0" : undefined;
  const { violations } = await new AxeBuilder({ page, axeSource })
    // What is inside a frame is the model's work. Without frames, axe needs no second page to merge results in.
    .setLegacyMode()
    .options({ iframes: false, resultTypes: ["violations"], rules: { "target-size": { enabled: true } } })
    .analyze();
  const faults = violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
  expect.soft(faults, state).toEqual([]);
}

const SCREENS = {
  "wide and light": [1440, "light"],
  "wide and dark": [1440, "dark"],
  "narrow and light": [390, "light"],
  "narrow and dark": [390, "dark"],
} as const;

function tour(title: string, usual: keyof typeof SCREENS | null, body: Parameters<typeof test>[2]): void {
  for (const [screen, [width, colorScheme]] of Object.entries(SCREENS)) {
    if (!THOROUGH && screen !== usual) continue;
    test.describe(screen, () => {
      // Colours cannot be measured during a fade.
      test.use({ viewport: { width, height: 900 }, colorScheme, contextOptions: { reducedMotion: "reduce" } });
      test.slow();
      test(title, body);
    });
  }
}

tour("the workspace, its menus and its dialogs pass axe", "wide and light", async ({ page, ui, api, model }) => {
  async function auditOpened(opener: Locator, state: string, ready: Locator): Promise<void> {
    await opener.click();
    await audit(page, state, ready);
    await page.keyboard.press("Escape");
  }
  const { chat } = await createScene(api, model);
  await ui.open(`/c/${chat}`);
  await ui.reply.getByTitle("What the model saw").click();
  await audit(page, "chat", ui.reply.locator(".model-saw pre"));
  await auditOpened(button(page, "Chats"), "drawer", ui.drawer.getByRole("listitem"));
  await auditOpened(button(page, "Command palette"), "palette", page.getByRole("option", { name: "New chat" }));
  await page.keyboard.press("ControlOrMeta+/");
  await audit(page, "shortcuts", page.getByRole("term"));
  await page.keyboard.press("Escape");

  await showPane(page, "Canvas");
  await ui.tab("Document").click();
  await ui.more("Who wrote this");
  await ui.editor.press("ControlOrMeta+Home");
  await page.keyboard.press("Shift+End");
  await audit(page, "the format bar", ui.formatBar);
  await ui.openAskBar();
  await ui.more("Find and replace");
  await audit(page, "review marks, authors, find and the ask bar", drawing(ui.document));
  await button(ui.askBar, "Dismiss").click();
  await auditOpened(button(ui.document, "Outline"), "outline", button(ui.document, "Quarterly report"));
  await auditOpened(button(ui.document, "More"), "the More menu", button(ui.document, "Markdown source"));
  await auditOpened(button(ui.document, "Download"), "the export menu", drawing(ui.document));
  await button(ui.document, "Share the document").click();
  await auditOpened(button(page, "Create link"), "share dialog", button(page, "Copy link"));

  await showPane(page, "Details");
  await audit(page, "brief", ui.brief);
  await ui.showInSide("History");
  await audit(page, "history tab", ui.side.getByRole("list", { name: "Timeline" }));
  await ui.showInSide("Data");
  await audit(page, "data tab", ui.data.getByRole("cell"));
  await auditOpened(button(ui.data, "Remove"), "confirmation", button(page, "Cancel"));
  await auditOpened(button(ui.data, "Open"), "dataset", ui.dataset.getByRole("cell"));
  await auditOpened(button(ui.data, "Make a chart"), "chart builder", drawing(ui.dataset));
});

tour("each way of drawing an artifact passes axe", "wide and dark", async ({ page, ui, api, model }) => {
  const { chat } = await createScene(api, model);
  await addOtherKinds(api, chat);
  await ui.open(`/c/${chat}`);
  const shown = {
    Totals: ui.panel.getByRole("cell"),
    Tone: button(ui.panel, "Use this"),
    markdown: ui.panel.getByText("Bring a map."),
    design: ui.panel.locator("iframe"),
    svg: ui.panel.locator("iframe"),
    ...(THOROUGH && {
      ...Object.fromEntries(["line_chart", "pie_chart", "scatter_chart"].map((name) => [name, drawing(ui.panel)])),
      ...Object.fromEntries(["react", "mermaid"].map((name) => [name, ui.panel.locator("iframe")])),
      document: ui.panel.getByText("Dear all."),
    }),
    hologram: ui.panel.getByRole("alert"),
    "rates.py": ui.panel.getByText("rate_20"),
    Revenue: drawing(ui.panel),
  };
  for (const [name, ready] of Object.entries(shown)) {
    await openArtifact(page, ui, name);
    await audit(page, name, ready);
  }
  await expect(ui.panel.getByRole("img", { name: "Chart: Revenue" })).toHaveAccessibleDescription(/North: .*30.*; South: .*45/);
  await button(ui.panel, "Compare versions").click();
  await audit(page, "versions compared", ui.panel.getByRole("insertion"));
  await openArtifact(page, ui, "html");
  await button(ui.panel, "Edit").click();
  await button(ui.panel, /^Console/).click();
  await audit(page, "a page being edited", ui.panel.getByRole("textbox"));
});

tour("the other pages pass axe", "narrow and dark", async ({ page, ui, api, model, context, browserConsole }) => {
  async function auditPage(path: string, ready: Locator): Promise<void> {
    await ui.open(path);
    await audit(page, path, ready);
  }
  browserConsole.allowFailedRequest(/404 .*\/(nowhere|s\/revoked|c\/)/);
  const { chat } = await createScene(api, model);
  const preview = await api.createArtifact(chat, "html", "Hello", { content: "<p>Hello</p>" });
  await ui.open(`/c/${chat}`);
  await button(ui.reply, "Star message").click();
  await button(ui.reply, "Branch from here").click();
  await expect(page).not.toHaveURL(new RegExp(chat));
  await expect(ui.title).toContainText("(branch)");
  const branch = await chatOf(page);
  await showPane(page, "Canvas");
  await ui.tab("Document").click();
  await button(ui.document, "Share the document").click();
  await button(page, "Create link").click();
  const shared = await page.getByRole("dialog", { name: "Share" }).getByRole("link").innerText();

  await auditPage("/", ui.composer);
  await auditPage("/artifacts", button(page, "Totals"));
  await button(page, "List").click();
  await button(page, "Totals").click();
  await audit(page, "gallery as a list, with a slide-over", ui.panel.getByRole("cell"));
  await auditPage("/library", page.getByRole("article"));
  await auditPage("/settings", button(page, "Create token"));
  await auditPage(`/history/${chat}`, drawing(page.getByRole("main")));
  await auditPage(`/compare/${chat}/${branch}`, button(page, /Totals/));
  await auditPage(`/preview/${preview}`, page.locator("iframe"));
  await auditPage(`/c/${crypto.randomUUID()}`, page.getByRole("alert"));
  await auditPage("/nowhere", page.getByRole("link"));
  await context.clearCookies();
  await auditPage(shared, drawing(page.getByRole("main")));
  await auditPage("/s/revoked", page.getByRole("alert"));
  await auditPage("/login", button(page, "Sign in"));
});

// Only a server's first account sees these, so it takes a server of its own.
tour("the admin's first steps pass axe", null, async ({ page, ui, context, launch }) => {
  const app = await launch(NO_MODEL);
  await context.clearCookies();
  await ui.open(`${app.url}/login`);
  await audit(page, "first account", button(page, "Create account"));
  await signUp(context, app);
  await ui.open(app.url);
  await audit(page, "no model", page.getByRole("note"));
  await ui.open(`${app.url}/settings`);
  await button(page, "Invite someone").click();
  await page.getByText("Change password").click();
  await audit(page, "model form and people", button(page, "Test connection"));
});

tour("sources, citations and the reader pass axe", "wide and dark", async ({ page, ui, api, browser }) => {
  const chat = await api.createChat();
  const id = await api.addSource(chat, "survey.pdf", await pdf(browser, SURVEY));
  await api.writeDocument(chat, [cite(id, 2, "Slate lasts"), cite(id, 1, "Slate lasts"), cite(id, 1, "Tin lasts")].join(" "));
  await ui.open(`/c/${chat}`);
  await showPane(page, "Details");
  await ui.showInSide("Sources");
  await audit(page, "the list of sources", ui.sources.getByRole("listitem"));
  await showPane(page, "Canvas");
  await ui.editor.getByText("found at").click();
  await audit(page, "a cited page", ui.source.locator("mark"));
});

tour("slides, their presentation and the last look pass axe", "wide and dark", async ({ page, ui, api }) => {
  const chat = await api.createChatWith("Before.");
  const content = `# Deck\nFor all\n---\n# Much\n${"- Point\n".repeat(18)}\nNotes: Say it.`;
  const deck = await api.make(chat, "create_artifact", { artifact_type: "slides", title: "Deck", content, from_document: true });
  await api.writeDocument(chat, "After.");
  await ui.open(`/c/${chat}?artifact=${deck}`);
  await button(ui.panel, "What changed").click();
  await button(ui.panel, "Download").click();
  await audit(page, "slides", page.getByRole("group", { name: "Before it leaves" }));
  await page.keyboard.press("Escape");
  await button(ui.panel, "Present").click();
  await audit(page, "presenting", page.getByRole("dialog", { name: "Presentation" }));
});

tour("projects, comments and the inbox pass axe", "wide and light", async ({ page, ui, team }) => {
  const reader = await team.colleague("Reader", "commenter");
  const chat = await team.chat("Landings rose sharply.\n\nPrices stayed level.");
  for (const member of [team.owner, reader]) {
    await member.ui.open(`/c/${chat}`);
    await showPane(member.page, "Canvas");
    await expect(member.ui.editor).toBeVisible();
  }
  await reader.suggest("rose sharply", "rose by a fifth");
  await showPane(reader.page, "Canvas");
  await reader.comment("stayed level", "Which year, @Owner?");
  await audit(reader.page, "a commenter's page", reader.cards);
  await showPane(page, "Canvas");
  await ui.more("Move to a project…");
  await audit(page, "moving", page.locator(".move-statement p"));
  await page.keyboard.press("Escape");
  await team.owner.openComments();
  await audit(page, "comments", team.owner.cards);
  for (const [path, ready] of [["/inbox", "Notices"], ["/projects", "Projects"]]) {
    await ui.open(path);
    await audit(page, path, page.getByRole("list", { name: ready }));
  }
  await ui.open(`/projects/${team.project}`);
  await audit(page, "a project", button(page, "Add member"));
});
