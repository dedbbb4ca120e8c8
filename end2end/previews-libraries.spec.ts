// Pages and components that want libraries, with no network.
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { COUNTER, DASHBOARD, expect, fence, htmlPage, isPainted, REFUSED, test } from "./support/preview";
import { box, button } from "./support/screen";

test("a page that loads Tailwind and Chart.js from CDNs draws", async ({ ui, model, preview }) => {
  model.reply(fence("html", `${DASHBOARD}</html>\n`));
  await ui.open("/");
  await ui.ask("Make a dashboard");
  await expect(preview.frame.getByRole("heading")).toHaveCSS("padding", "24px");
  await expect(preview.frame.getByRole("heading")).toHaveCSS("color", "rgb(10, 125, 85)");
  await expect.poll(() => isPainted(preview.frame.getByRole("img"))).toBe(true);
  await expect(preview.notices).toHaveCount(0);
  await expect(preview.button("Fix it")).toBeHidden();
});

const script = (address: string) => `<script src="${address}"></script>`;

/** Each of these ends by showing the word "Ready". */
const USES: Record<string, string> = {
  "D3 from its own host": `${script("https://d3js.org/d3.v7.min.js")}<body><script>d3.select("body").append("p").text("Ready")</script>`,
  "D3 as a module from esm.sh": `<body><script type="module">import * as d3 from "https://esm.sh/d3@7"; d3.select("body").append("p").text("Ready")</script>`,
  "Chart.js by a bare import": `<body><script type="module">import Chart from "chart.js/auto"; Chart.register(); document.body.append("Ready")</script>`,
  "D3 through an import map, imported late": `<script type="importmap">{"imports": {"charts": "https://cdn.jsdelivr.net/npm/d3@7/+esm"}}</script>
<body><script>import("charts").then((d3) => d3.select("body").append("p").text("Ready"))</script>`,
  "Lucide from unpkg": `<i data-lucide="camera"></i>${script("https://unpkg.com/lucide@latest")}
<script>lucide.createIcons(); if (document.querySelector("svg circle")) document.body.append("Ready")</script>`,
  "Mermaid from jsDelivr": `<pre class="mermaid">graph LR\n  A["Rea#100;y"] --> B</pre>
<script type="module">import mermaid from "https://cdn.jsdelivr.net/npm/mermaid@11/dist/mermaid.esm.min.mjs"; mermaid.initialize({ startOnLoad: true });</script>`,
  "React and Babel from unpkg and cdnjs": `${script("https://unpkg.com/react@18/umd/react.development.js")}
${script("https://cdnjs.cloudflare.com/ajax/libs/react-dom/18.2.0/umd/react-dom.production.min.js")}${script("https://unpkg.com/@babel/standalone/babel.min.js")}
<div id="root"></div><script type="text/babel">ReactDOM.createRoot(document.getElementById("root")).render(<p>Ready</p>)</script>`,
};

for (const [use, page] of Object.entries(USES)) {
  test(`a page can use ${use}`, async ({ preview }) => {
    await preview.show("html", page);
    await expect(preview.frame.getByText("Ready", { exact: true })).toBeVisible();
    await expect(preview.notices).toHaveCount(0);
    await expect(preview.button("Fix it")).toBeHidden();
  });
}

test("Bootstrap's styles and scripts work", async ({ preview }) => {
  const folder = "https://cdn.jsdelivr.net/npm/bootstrap@5.3.0/dist";
  const body = `<button class="btn btn-primary" data-bs-toggle="collapse" data-bs-target="#more">More</button><p id="more" class="collapse">The rest</p>`;
  const head = `<link rel="stylesheet" href="${folder}/css/bootstrap.min.css" integrity="sha384-other" crossorigin="anonymous">`;
  await preview.show("html", htmlPage("Folded", script(`${folder}/js/bootstrap.bundle.min.js`) + body, head));
  await expect(button(preview.frame, "More")).toHaveCSS("background-color", "rgb(13, 110, 253)");
  await expect(preview.frame.getByText("The rest")).toBeHidden();
  await button(preview.frame, "More").click();
  await expect(preview.frame.getByText("The rest")).toBeVisible();
});

test("a missing library and another major version are named above a page that still draws", async ({ ui, preview }) => {
  const head = script("https://cdnjs.cloudflare.com/ajax/libs/p5.js/1.9.0/p5.min.js") + script("https://d3js.org/d3.v5.min.js");
  await preview.show("html", htmlPage("Globe", "<h1>Globe</h1>", head));
  await expect(preview.notices).toHaveText(["Not available here: p5.js", "This asks for D3 5, and runs with D3 7."]);
  await expect(preview.frame.getByRole("heading")).toBeVisible();
  expect((await box(preview.notices.last())).y).toBeLessThan((await box(ui.panel.locator("iframe"))).y);
  await expect(preview.entries).toHaveText([/p5\.js is not available.*line 4$/]);
});

test("a remote image becomes a placeholder of its size, and a web font is no error", async ({ preview, browserConsole }) => {
  browserConsole.allow(REFUSED);
  const head = '<link href="https://fonts.googleapis.com/css2?family=Lobster" rel="stylesheet">';
  await preview.show("html", htmlPage("Cafe", '<h1 style="font-family: Lobster, serif">Cafe</h1><img alt="Cake" src="https://placehold.co/300x200">', head));
  const image = preview.frame.getByRole("img", { name: "Cake" });
  await expect.poll(() => image.evaluate((shown: HTMLImageElement) => [shown.naturalWidth, shown.naturalHeight])).toEqual([300, 200]);
  await expect(preview.frame.getByRole("heading")).toBeVisible();
  await preview.openConsole();
  await expect(preview.entries).toHaveText([/A system font stands in/, /^Not loaded: https:..placehold/]);
  await expect(preview.button("Fix it")).toBeHidden();
});

test("white text stays readable over a video or a background that is not there", async ({ preview, browserConsole }) => {
  browserConsole.allow(REFUSED);
  await preview.show("html", '<video aria-label="Film"><source src="film.mp4"></video><h1 style="background: url(https://example.com/sea.jpg)">Sea</h1>');
  await expect(preview.frame.getByLabel("Film")).toHaveCSS("background-image", /gradient/);
  await expect(preview.frame.getByRole("heading")).toHaveCSS("background-image", /gradient/);
  await preview.openConsole();
  await expect(preview.entries).toHaveText(["Not loaded: film.mp4line 1"]);
});

test("a snippet with Tailwind's classes gets Tailwind, unless it has styles of its own", async ({ preview }) => {
  const snippet = '<h1 class="p-6 text-slate-900">Stats</h1>';
  await preview.show("html", snippet);
  await expect(preview.frame.getByRole("heading")).toHaveCSS("padding", "24px");
  await preview.show("html", `<style>h1 { color: red }</style>${snippet}`);
  await expect(preview.frame.getByRole("heading")).toHaveCSS("padding", "0px");
});

test("a page that draws nothing says so", async ({ preview }) => {
  await preview.show("html", htmlPage("Empty", '<div id="app"></div>'));
  await expect(preview.notices).toHaveText(["Nothing is drawn."]);
});

test("a component in a reply is mounted, with state, icons and Tailwind", async ({ ui, model, preview }) => {
  model.reply(fence("jsx", COUNTER));
  await ui.open("/");
  await ui.ask("Make a counter");
  await button(preview.frame, "Count 0").click();
  await expect(button(preview.frame, "Count 1")).toHaveCSS("padding", "16px");
  await expect(button(preview.frame, "Count 1").locator("svg")).toBeVisible();
});

test("TSX with no export is mounted, and can use Recharts", async ({ preview }) => {
  const source = `import { Bar, BarChart, XAxis } from "recharts";
interface Row { name: string; value: number }
const rows: Row[] = [{ name: "North", value: 30 }, { name: "South", value: 45 }];
const Title = ({ text }: { text: string }) => <h1>{text}</h1>;
function Report() {
  const [title] = useState<string>("Sales");
  return <><Title text={title} /><BarChart width={400} height={200} data={rows}><XAxis dataKey="name" /><Bar dataKey="value" /></BarChart></>;
}`;
  await preview.show("react", source);
  await expect(preview.frame.getByRole("heading")).toHaveText("Sales");
  await expect(preview.frame.getByRole("application").getByText("South")).toBeVisible();
});

test("a component's missing import is named, at its line", async ({ preview }) => {
  await preview.show("react", 'import React from "react";\nimport { Button } from "@mui/material";\nexport default () => <Button>Hello</Button>;');
  await expect(preview.notices).toContainText(["Not available here: @mui/material"]);
  await expect(preview.entries).toHaveText([/@mui\/material is not available.*line 2$/]);
});

test("the app loads no library, and a page only those that it asks for", { tag: "@bundle" }, async ({ page, ui, api, preview }) => {
  const loaded = () => performance.getEntriesByType("resource").map(({ name }) => name.replace(/^.*\/assets\/\w+\//, ""));
  await ui.open(`/c/${await api.createChatWith("Some text")}`);
  await expect(ui.editor).toBeVisible();
  const scripts = async () => (await page.evaluate(loaded)).filter((file) => /\.(js|css)$/.test(file)).sort();
  expect(await scripts()).toEqual(["app.css", "boot.js", "prose-editor.js", "split.js", "tandem.js"]);

  await preview.show("html", USES["D3 from its own host"]);
  expect((await preview.frame.getByText("Ready").evaluate(loaded)).sort()).toEqual(["frame/compiler.js", "frame/d3.js", "frame/runtime.js"]);
  expect((await scripts()).filter((file) => file.startsWith("frame/"))).toEqual([]);
});

test("a downloaded page or component is one file that runs with no server", async ({ page, context, preview }, info) => {
  async function openDownload(name: string): Promise<void> {
    const download = await preview.download("Download as one HTML file");
    expect(download.suggestedFilename()).toBe(name);
    await download.saveAs(info.outputPath(name));
    await page.goto("about:blank");
    await context.setOffline(true);
    await page.goto(pathToFileURL(info.outputPath(name)).href);
  }

  await preview.show("html", DASHBOARD, "Q3/Umsätze");
  await openDownload("Q3-Umsätze.html");
  await expect(page.getByRole("heading")).toHaveCSS("padding", "24px");
  await expect.poll(() => isPainted(page.getByRole("img"))).toBe(true);

  await context.setOffline(false);
  await preview.show("react", COUNTER, "Counter.jsx");
  await openDownload("Counter.html");
  await button(page, "Count 0").click();
  await expect(button(page, "Count 1")).toHaveCSS("padding", "16px");
});

test("a page that needs no library downloads as it was written", async ({ preview }) => {
  const source = htmlPage("Plain", "<h1>Plain</h1><script>document.title += '!'</script>");
  await preview.show("html", source);
  expect(await readFile(await (await preview.download("Download as one HTML file")).path(), "utf8")).toBe(source);
});
