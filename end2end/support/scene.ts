// A chat with something of everything in it, for tests that tour the whole app.
import type { Page } from "@playwright/test";
import type { Api } from "./api";
import { editDocument, fence, htmlPage, python, reasoning, SALES, toolCall } from "./fixtures";
import type { ScriptedModel } from "./model";
import { createReport } from "./outside";
import { button, type Screen } from "./screen";

const REPLY = `## Findings

The **north** leads, says [the ledger](https://example.com).[^1] So $x^2$ grows.

> Tea sells best.

- [x] Count
- [ ] Check

| Region | Revenue |
|---|--:|
| North | 380 |

${fence("python", 'def total(rows):  # in euros\n    return sum(rows, 0) or "none"\n')}[^1]: Of March.

`;

/** It has a dataset, embeds, review marks, a brief, and artifacts called Revenue, Totals, Tone and rates.py. */
export async function createScene(api: Api, model: ScriptedModel): Promise<{ chat: string; chart: number }> {
  const { chat, chart, table } = await createReport(api);
  // The sentence comes first, so that its review marks are on the screen.
  await api.writeDocument(chat, `# Quarterly report\n\nThe north leads.\n\n![Revenue](artifact:${chart})\n\n![Totals](artifact:${table})`);
  const options = ["Plain", "Warm"].map((label) => ({ label, content: `${label} words.` }));
  model.reply(
    reasoning("The totals come first."),
    editDocument(["leads", "is ahead"]),
    toolCall("update_brief", { objective: "Report on sales", add_todos: ["Check March", "Send it"], add_preferences: [{ text: "No jargon" }, { text: "Be brief", inferred: true }] }),
    toolCall("propose_options", { title: "Tone", options }),
  );
  model.reply(REPLY + fence("python rates.py", python("rate")));
  await api.turn(chat, "Sum up the quarter");
  await api.addVersion(chart, { title: "Revenue", data: SALES.map((row) => ({ ...row, cost: 20 })) });
  return { chat, chart };
}

/** Adds the kinds that the scene lacks, each named after its type, and gives their ids. */
export async function addOtherKinds(api: Api, chat: string): Promise<Record<string, number>> {
  const page = { content: htmlPage("Hello", "<h1>Hello</h1>") };
  const payloads = {
    line_chart: { title: "Trend", data: SALES },
    pie_chart: { title: "Shares", data: SALES },
    scatter_chart: { title: "Spread", data: [{ x: 1, y: 2 }, { x: 3, y: 5 }] },
    markdown: { content: "# Notes\n\nBring a map." },
    document: { content: "# Letter\n\nDear all." },
    html: page,
    design: page,
    react: { content: "export default () => <p>Hello</p>;" },
    svg: { content: '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9"><circle r="4"/></svg>' },
    mermaid: { content: "graph TD\n  A --> B" },
    hologram: { depth: 3 },
  };
  const ids: Record<string, number> = {};
  for (const [type, payload] of Object.entries(payloads)) ids[type] = await api.createArtifact(chat, type, type, payload);
  return ids;
}

/** Goes to a pane where the screen shows one at a time. */
export async function showPane(page: Page, name: "Chat" | "Canvas" | "Details"): Promise<void> {
  const tabs = page.getByRole("navigation", { name: "Panes" });
  if (await tabs.isVisible()) await button(tabs, new RegExp(`^${name}`)).click();
}

export async function openArtifact(page: Page, ui: Screen, name: string): Promise<void> {
  await showPane(page, "Details");
  await ui.showInSide("Artifacts");
  await button(ui.index, new RegExp(`^${name} `)).click();
  await button(ui.panelTitle, name).waitFor();
}
