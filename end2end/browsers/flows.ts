// The flows that depend most on the browser: a turn, the editor, a chart, and each kind of preview.
import { expect } from "@playwright/test";
import { APP } from "../support/dashboard";
import { ORDERS } from "../support/data";
import { gate } from "../support/reply";
import { writeReport } from "../support/report";
import { drawChart, rewriteDocument, TRIP } from "../support/samples";
import { test as base } from "./fixtures";
import type { Tab } from "./tab";
import { KEYS } from "./webdriver";

const PANEL = "[aria-label=Artifact]";

interface Shown {
  preview: Tab;
  /** Waits until the server has these items of its `localStorage`, and reloads the app. */
  reloadOnceStored(items: Record<string, string>): Promise<void>;
}

const test = base.extend<{ show: (kind: string, content: string) => Promise<Shown> }>({
  show: ({ app, api, tab }, use) =>
    use(async (kind, content) => {
      const chat = await api.createChat();
      const id = await api.createArtifact(chat, kind, "Sample", { content });
      await tab.open(`${app.url}/c/${chat}?artifact=${id}`);
      const stored = (id: number) => fetch(`/api/app/artifacts/${id}/storage`).then((response) => response.json());
      return {
        preview: tab.frame(`${PANEL} iframe`),
        async reloadOnceStored(items) {
          await expect.poll(() => tab.evaluate(stored, id)).toMatchObject({ items });
          await tab.reload();
        },
      };
    }),
});

test.afterEach(({ model }) => model.reset());

async function send(tab: Tab, text: string): Promise<void> {
  await tab.click("[aria-label=Message]");
  await tab.type(text + KEYS.enter);
  await tab.see("[aria-label='Your message']", text);
}

const replied = (tab: Tab, text: string) => tab.see("[aria-label=Reply]:not([aria-busy])", text);

const buttonPadding = () => getComputedStyle(document.querySelector("button")!).paddingTop;

async function answer(tab: Tab, question: string, choice: "OK" | "Cancel"): Promise<void> {
  await tab.see(`${PANEL} [role=dialog]`, question);
  await tab.click(`${PANEL} [role=dialog] button`, choice);
}

test("after signing in, a reply streams and is there after a reload", async ({ app, tab, model }) => {
  const [start, halfway] = [gate(), gate()];
  model.reply(start, "Pack **light**", halfway, " and leave early.");
  await tab.open(app.url);
  await send(tab, "Any advice?");
  // The reply is drawn empty first, as it is while a real model thinks.
  await tab.see("[aria-label=Reply][aria-busy]");
  start.release();
  await tab.see("[aria-label=Reply][aria-busy] strong", "light");
  halfway.release();
  await replied(tab, "Pack light and leave early.");
  await tab.reload();
  await replied(tab, "Pack light and leave early.");
});

test("typing and the cursor survive the model's rewrite of the document", async ({ app, api, tab, model }) => {
  const chat = await api.createChatWith(TRIP);
  const rewrite = `# Trip\n\n${TRIP.replace("is at eight", "will be late")}`;
  const typed = gate();
  model.reply(typed, rewriteDocument(rewrite)).reply("Done.");
  await tab.open(`${app.url}/c/${chat}`);
  await send(tab, "Move dinner");
  await typed.reached;
  await tab.click(".cm-line", "We leave on Monday.");
  await tab.type(`${KEYS.end} Pack`);
  typed.release();
  await tab.type(" light");
  await replied(tab, "Done.");
  await tab.see(".cm-line", "late");
  await tab.type(" boots.");
  await tab.see(".cm-line", "We leave on Monday. Pack light boots.");
  await api.expectDocument(chat, rewrite.replace("Monday.", "Monday. Pack light boots."));
});

test("a report with a table, a picture and a footnote is written without a mark", async ({ app, api, tab }) => {
  const chat = await api.createChat();
  await tab.open(`${app.url}/c/${chat}`);
  await writeReport(api, chat, {
    type: (text) => tab.type(text.replaceAll("\n", KEYS.enter).replaceAll("\t", KEYS.tab)),
    evaluate: (action, picture) => tab.evaluate(action, picture),
    click: (selector) => tab.click(selector),
    see: (selector, text) => tab.see(selector, text),
  });
});

test("a chart is drawn, and shows its values by the arrow keys", async ({ app, tab, model }) => {
  model.reply(drawChart("Sales")).reply("Here it is.");
  await tab.open(app.url);
  await send(tab, "Chart it");
  await replied(tab, "Here it is.");
  await tab.see(`${PANEL} svg text`, "South");
  await tab.click(`${PANEL} [role=application]`);
  await tab.type(KEYS.right.repeat(2));
  await tab.see(`${PANEL} [role=tooltip]`, "South45");
});

test("a chart arrives while a menu of the document is open", async ({ app, tab, model }) => {
  const opened = gate();
  model.reply("Drawing.", opened, drawChart("Sales")).reply("Here it is.");
  await tab.open(app.url);
  await send(tab, "Chart it");
  await tab.see("[aria-label=Reply]", "Drawing.");
  await tab.click("[aria-label=Document] [popovertarget]:enabled");
  await tab.see(":popover-open");
  opened.release();
  await replied(tab, "Here it is.");
  await tab.click(`${PANEL} [popovertarget]`);
  await tab.see(":popover-open", "PNG");
});

test("a page runs past its libraries, and keeps its storage", async ({ show }) => {
  const { preview, reloadOnceStored } = await show(
    "html",
    `<!doctype html>
<script src="https://cdn.jsdelivr.net/npm/chart.js"></script>
<script src="https://d3js.org/d3.v7.min.js"></script>
<button onclick="localStorage.sales = 45">Save</button>
<p></p><canvas></canvas>
<script>
const chart = new Chart(document.querySelector("canvas"), { type: "bar", data: { labels: ["North"], datasets: [{ data: [30] }] } });
addEventListener("load", () => d3.select("p").text(chart.data.labels + " sold " + (localStorage.sales ?? "nothing")));
</script>`,
  );
  await preview.see("p", "North sold nothing");
  await preview.click("button", "Save");
  await reloadOnceStored({ sales: "45" });
  await preview.see("p", "North sold 45");
});

test("a design has Tailwind's styles, and keeps its storage", async ({ tab, show }) => {
  const { preview, reloadOnceStored } = await show(
    "design",
    `<script src="https://cdn.tailwindcss.com"></script>
<button class="p-6" onclick="localStorage.setItem('plan', 'Pro')">Choose</button>
<script>document.write("<h1>Plan: " + localStorage.getItem("plan") + "</h1>")</script>`,
  );
  // A phone is shown at its full size. Firefox's driver aims past a button in a frame that is scaled.
  await tab.click(`${PANEL} button`, "Phone");
  await preview.expectResult(() => innerWidth, 390);
  await preview.expectResult(buttonPadding, "24px");
  await preview.click("button", "Choose");
  await reloadOnceStored({ plan: "Pro" });
  await preview.see("h1", "Plan: Pro");
});

test("a component waits for an answer, and keeps its storage", async ({ tab, show }) => {
  const { preview, reloadOnceStored } = await show(
    "react",
    `import { useState } from "react";
import { Plus } from "lucide-react";

export default function Counter() {
  const [count, setCount] = useState(Number(localStorage.getItem("count")));
  function add() {
    if (!confirm("Add one?")) return;
    localStorage.setItem("count", count + 1);
    setCount(count + 1);
  }
  return <button className="p-6" onClick={add}><Plus /> Count {count}</button>;
}`,
  );
  await preview.see("button svg");
  await preview.expectResult(buttonPadding, "24px");
  await preview.click("button", "Count 0");
  await answer(tab, "Add one?", "OK");
  await preview.see("button", "Count 1");
  await reloadOnceStored({ count: "1" });
  await preview.see("button", "Count 1");
});

test("a dashboard of several files gets its data once that is agreed to, and copies it on a click", async ({ app, api, tab }) => {
  const chat = await api.createChat();
  await api.upload(chat, "orders.csv", ORDERS);
  await tab.open(`${app.url}/c/${chat}?artifact=${await api.make(chat, "create_artifact", APP)}`);
  await tab.click(`${PANEL} button`, "Run it with the data");
  const preview = tab.frame(`${PANEL} iframe`);
  await preview.see("p", "Sum 480.5");
  await preview.click("[role=tab]", "Regions");
  await preview.see("tr", "North380.5");
  await preview.click("button", "Copy rows");
  await preview.see("button", "Copied");
  await tab.click("[aria-label=Message]");
  await tab.paste();
  await tab.expectResult(() => document.querySelector<HTMLTextAreaElement>("[aria-label=Message]")!.value.split("\n")[1], "North,380.5");
});

test("a page waits for answers as it loads, and in a handler", async ({ tab, show }) => {
  const { preview } = await show(
    "html",
    `<script src="https://d3js.org/d3.v7.min.js"></script>
<script>const guest = prompt("Your name?");</script>
<script src="https://cdn.jsdelivr.net/npm/chart.js"></script>
<h1></h1>
<input type="checkbox" onclick="const wanted = confirm('Subscribe?'); this.title = wanted; return wanted">
<script>d3.select("h1").text("Hello " + guest + " from a " + typeof Chart);</script>`,
  );
  await tab.click(`${PANEL} [role=dialog] input`);
  await tab.type("Ada");
  await answer(tab, "Your name?", "OK");
  await preview.see("h1", "Hello Ada from a function");
  await preview.click("input");
  await answer(tab, "Subscribe?", "Cancel");
  await preview.see("input[title=false]:not(:checked)");
});

test("a page runs code that it makes, also in a frame of its own", async ({ show }) => {
  const { preview } = await show(
    "html",
    `<button onclick="play()">Play</button><p></p><iframe></iframe>
<script>
onmessage = ({ data }) => (document.querySelector("p").innerHTML = "<b>" + eval(data) + "</b>");
const play = () => (document.querySelector("iframe").srcdoc = "<body><script>document.body.innerHTML = '6 * 7'; parent.postMessage(document.body.textContent, '*')<\\/script>");
</script>`,
  );
  await preview.click("button", "Play");
  await preview.see("p b", "42");
});

// A picture has no stored data.
test("an SVG is drawn", async ({ show }) => {
  const { preview } = await show("svg", `<svg xmlns="http://www.w3.org/2000/svg" width="100" height="50"><text y="30">Sun</text></svg>`);
  await preview.see("svg[viewBox='0 0 100 50'] text", "Sun");
});

test("a Mermaid diagram is drawn", async ({ show }) => {
  const { preview } = await show("mermaid", "flowchart LR\n  Seed --> Tree");
  await preview.see("#tandem-picture svg .node", "Tree");
});
