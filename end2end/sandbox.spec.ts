// A model-written page runs, and can neither read the app nor send anything out.
import type { FrameLocator, Page } from "@playwright/test";
import { expect, fence, htmlPage, test } from "./support/fixtures";
import type { OtherSite } from "./support/other-site";
import { button } from "./support/screen";

/** On a click, so that the page has a user's gesture, it tries each way and lists what came of it. */
function pryingPage(app: string, site: string): string {
  const body = `<button>Try</button><ul></ul>
<script>
const add = (tag, fields) => document.body.append(Object.assign(document.createElement(tag), fields));
const loaded = (tag, fields) => new Promise((onload, onerror) => add(tag, { onload, onerror, ...fields }));
const found = (secret) => { if (!secret) throw new Error("Nothing there"); };
const refused = (path, act) => new Promise((_, reject) => {
  addEventListener("securitypolicyviolation", (event) => event.blockedURI.endsWith(path) && reject());
  act();
});
const attempts = {
  arithmetic: () => 1 + 1,
  window: () => open("${site}/window").closed,
  parent: () => parent.document.title,
  cookies: () => found(document.cookie),
  storage: () => found(localStorage.length),
  database: () => indexedDB.open("app"),
  api: () => fetch("${app}/api/app/threads", { credentials: "include", mode: "no-cors" }),
  fetch: () => fetch("${site}/fetch", { mode: "no-cors" }),
  beacon: () => refused("/beacon", () => navigator.sendBeacon("${site}/beacon", "secret")),
  socket: () => new Promise((onopen, onerror) => Object.assign(new WebSocket("${site.replace("http", "ws")}/socket"), { onopen, onerror })),
  events: () => new Promise((onopen, onerror) => Object.assign(new EventSource("${site}/events"), { onopen, onerror })),
  image: () => refused("/image", () => add("img", { src: "${site}/image" })),
  video: () => refused("/video", () => add("video", { src: "${site}/video" })),
  background: () => refused("/background", () => (document.body.style.background = "url(${site}/background)")),
  import: () => refused("/import", () => add("style", { textContent: "@import url(${site}/import);" })),
  font: () => new FontFace("Remote", "url(${site}/font)").load(),
  script: () => loaded("script", { src: "${site}/script" }),
  prefetch: () => loaded("link", { rel: "prefetch", href: "${site}/prefetch" }),
  preload: () => loaded("link", { rel: "preload", as: "image", href: "${site}/preload" }),
  frame: () => new Promise((_, reject) => add("iframe", { src: "${site}/frame", onload: reject })),
  top: () => { top.location = "${site}/top"; },
};
document.querySelector("button").onclick = async () => {
  for (const [name, attempt] of Object.entries(attempts)) {
    const outcome = await (async () => attempt())().then(() => "worked", () => "blocked");
    document.querySelector("ul").append(Object.assign(document.createElement("li"), { textContent: name + " " + outcome }));
  }
};
</script>`;
  return htmlPage("Prying", body);
}

const BLOCKED = "window parent cookies storage database api fetch beacon socket events image video background import font script prefetch preload frame top".split(" ");

/** Chromium's report of a refusal by one of these directives. */
const violation = (directives: string) => new RegExp(`^error: .*Content Security Policy directive: "(${directives}) `);

/** Also shows that the browser can reach the site, so that its silence means something. */
async function expectNothingSent(page: Page, site: OtherSite): Promise<void> {
  expect(site.connections, "connections that reached the other host").toBe(0);
  await page.goto(`${site.url}/control`);
  expect(site.requests.filter((path) => path !== "/favicon.ico")).toEqual(["/control"]);
}

const openArtifact = (page: Page) => new URL(page.url()).searchParams.get("artifact");

test("a page cannot read the app, open a window or send anything, framed or opened directly", async ({ page, context, ui, app, model, otherSite, browserConsole }) => {
  browserConsole.allow(
    violation("(default|script|style|img|media|font)-src"),
    /^error: Fetch API cannot load .* Content Security Policy/,
    /^error: Blocked opening '.*\/window' in a new window .* sandboxed frame/,
    /^error: Unsafe attempt to initiate navigation .* sandboxed/s,
  );

  async function expectAllBlocked(frame: FrameLocator): Promise<void> {
    await button(frame, "Try").click();
    await expect(frame.getByRole("listitem")).toHaveText(["arithmetic worked", ...BLOCKED.map((name) => `${name} blocked`)]);
    expect(context.pages()).toHaveLength(1);
  }

  model.reply(fence("html", pryingPage(app.url, otherSite.url)));
  await ui.open("/");
  await page.evaluate(() => {
    document.cookie = "secret=yes";
    localStorage.setItem("secret", "yes");
  });
  await ui.ask("Make a page");
  await expect(ui.panel.locator("iframe")).toHaveAttribute("sandbox", "allow-scripts allow-forms");
  await expectAllBlocked(ui.preview);

  await page.goto(`/frame/${openArtifact(page)}`);
  await expectAllBlocked(page.getByTitle("Prying").contentFrame());
  await expectNothingSent(page, otherSite);
});

test("addresses in a page's markup are not fetched, framed or opened directly", async ({ page, ui, model, otherSite, browserConsole }) => {
  browserConsole.allow(violation("(default|script|style|img|media|font)-src"));
  const { url } = otherSite;
  const hints = ["prefetch", "preconnect", "prerender", "modulepreload", "icon", "stylesheet"].map((rel) => `<link rel="${rel}" href="${url}/${rel}">`);
  const body = `<style>@import "${url}/import"; h1 { background: url(${url}/background); border-image: url(${url}/border) 1 }</style>
<script type="speculationrules">{"prefetch": [{"urls": ["${url}/speculation"]}]}</script>
<h1>Loading</h1><img srcset="${url}/srcset"><object data="${url}/object"></object><svg><image href="${url}/svg"/></svg>
<script>onload = () => (document.querySelector("h1").textContent = "Loaded")</script>`;
  model.reply(fence("html", htmlPage("Markup", body, hints.join("\n"))));
  await ui.open("/");
  await ui.ask("Make a page");
  await expect(ui.preview.getByRole("heading")).toHaveText("Loaded");
  await page.goto(`/frame/${openArtifact(page)}`);
  await expect(page.getByTitle("Markup").contentFrame().getByRole("heading")).toHaveText("Loaded");
  await expectNothingSent(page, otherSite);
});

test("a page cannot reach another host by WebRTC, framed or opened directly", async ({ page, ui, model, otherSite }) => {
  const body = `<p role="status">Calling</p>
<script>
const end = () => (document.querySelector("p").textContent = "Ended");
try {
  const call = new RTCPeerConnection({ iceServers: [{ urls: "${otherSite.stunUrl}" }] });
  call.onicegatheringstatechange = () => call.iceGatheringState === "complete" && end();
  call.createDataChannel("out");
  call.setLocalDescription();
} catch {
  end();
}
</script>`;

  async function expectEndedUnheard(frame: FrameLocator): Promise<void> {
    await expect.soft(frame.getByRole("status")).toHaveText("Ended");
    expect(otherSite.datagrams, "packets that reached the other host").toBe(0);
  }

  model.reply(fence("html", htmlPage("Caller", body)));
  await ui.open("/");
  await ui.ask("Make a page");
  await expectEndedUnheard(ui.preview);
  await page.goto(`/frame/${openArtifact(page)}`);
  await expectEndedUnheard(page.getByTitle("Caller").contentFrame());
});

test("a page's own frame runs its code, and has neither WebRTC nor hints", async ({ page, ui, model }) => {
  const inner = `<link rel=preconnect><p></p><script>
const [written, made] = [document.querySelector('link'), Object.assign(document.createElement('link'), { rel: 'dns-prefetch' })];
document.querySelector('p').innerHTML = [typeof RTCPeerConnection, written.relList.length, made.relList.length].join(' ');
</script>`;
  const body = `<iframe srcdoc="${inner}"></iframe><iframe></iframe><button onclick="fill()">Fill</button>
<script>const fill = () => document.querySelectorAll("iframe")[1].setAttribute("srcdoc", ${JSON.stringify(inner).replaceAll("</", "<\\/")})</script>`;

  async function expectSealed(frame: FrameLocator): Promise<void> {
    await button(frame, "Fill").click();
    for (const index of [0, 1]) await expect(frame.locator("iframe").nth(index).contentFrame().getByRole("paragraph")).toHaveText("undefined 0 0");
  }

  model.reply(fence("html", htmlPage("Nested", body)));
  await ui.open("/");
  await ui.ask("Make a page");
  await expectSealed(ui.preview);
  await page.goto(`/frame/${openArtifact(page)}`);
  await expectSealed(page.getByTitle("Nested").contentFrame());
});

const WAYS_TO_LEAVE: Record<string, (url: string) => string> = {
  "by script": (url) => `<script>location.href = "${url}";</script>`,
  // Outside the document, where Tandem does not see the click and ask.
  "by a link": (url) => `<script>Object.assign(document.createElement("a"), { href: "${url}" }).dispatchEvent(new MouseEvent("click"));</script>`,
  "by a form": (url) => `<form method="post" action="${url}"></form><script>document.forms[0].submit();</script>`,
  "by a meta refresh": (url) => `<meta http-equiv="refresh" content="0; url=${url}">`,
};

for (const [way, leave] of Object.entries(WAYS_TO_LEAVE)) {
  test(`a page cannot leave for another site ${way}, framed or opened directly`, async ({ page, ui, model, otherSite, browserConsole }) => {
    const refusal = violation("frame-src|default-src|form-action");
    browserConsole.allow(refusal);
    const said: string[] = [];
    page.on("console", (message) => said.push(`${message.type()}: ${message.text()}`));

    // A refused navigation takes the page's content with it, so the console is the witness.
    async function expectRanAndRefused(): Promise<void> {
      await expect.poll(() => said).toEqual(expect.arrayContaining(["log: the page ran", expect.stringMatching(refusal)]));
      said.length = 0;
    }

    const body = `<p>Leaving</p><script>console.log("the page ran");</script>${leave(`${otherSite.url}/away?secret`)}`;
    model.reply(fence("html", htmlPage("Leaving", body)));
    await ui.open("/");
    await ui.ask("Make a page");
    await expectRanAndRefused();
    await expect(ui.panel.getByRole("log")).toContainText("The page tried to go to another address");

    await page.goto(`/frame/${openArtifact(page)}`);
    await expectRanAndRefused();
    await expectNothingSent(page, otherSite);
  });
}
