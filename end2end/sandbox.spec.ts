// A model-written page runs, and can neither read the app nor send anything out.
import type { FrameLocator, Page } from "@playwright/test";
import { expect, fence, htmlPage, test } from "./support/fixtures";
import type { OtherSite } from "./support/other-site";
import { button } from "./support/screen";

/** On a click, so that the page has a user's gesture, it tries each way and lists what came of it. */
function pryingPage(app: string, site: string): string {
  const body = `<button>Try</button><ul></ul>
<script>
const loaded = (tag, src) => new Promise((onload, onerror) =>
  document.body.append(Object.assign(document.createElement(tag), { onload, onerror, src })));
const refused = (path, act) => new Promise((_, reject) => {
  addEventListener("securitypolicyviolation", (event) => event.blockedURI.endsWith(path) && reject());
  act();
});
const attempts = {
  arithmetic: () => 1 + 1,
  window: () => open("${site}/window").closed,
  parent: () => parent.document.title,
  cookies: () => document.cookie,
  storage: () => localStorage.length,
  api: () => fetch("${app}/api/app/threads", { credentials: "include", mode: "no-cors" }),
  fetch: () => fetch("${site}/fetch", { mode: "no-cors" }),
  beacon: () => refused("/beacon", () => navigator.sendBeacon("${site}/beacon", "secret")),
  image: () => loaded("img", "${site}/image"),
  script: () => loaded("script", "${site}/script"),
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

const BLOCKED = ["window", "parent", "cookies", "storage", "api", "fetch", "beacon", "image", "script", "top"];

/** Chromium's report of a refusal by one of these directives. */
const violation = (directives: string) => new RegExp(`^error: .*Content Security Policy directive: "(${directives}) `);

/** Also shows that the browser can reach the site, so that its silence means something. */
async function expectNothingSent(page: Page, site: OtherSite): Promise<void> {
  await page.goto(`${site.url}/control`);
  expect(site.requests.filter((path) => path !== "/favicon.ico")).toEqual(["/control"]);
}

const openArtifact = (page: Page) => new URL(page.url()).searchParams.get("artifact");

test("a page cannot read the app, open a window or send anything, framed or opened directly", async ({ page, context, ui, app, model, otherSite, browserConsole }) => {
  browserConsole.allow(
    violation("default-src|script-src|img-src"),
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
  await ui.ask("Make a page");
  await expect(ui.panel.locator("iframe")).toHaveAttribute("sandbox", "allow-scripts allow-forms");
  await expectAllBlocked(ui.preview);

  await page.goto(`/frame/${openArtifact(page)}`);
  await expectAllBlocked(page.getByTitle("Prying").contentFrame());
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

const WAYS_TO_LEAVE: Record<string, (url: string) => string> = {
  "by script": (url) => `<script>location.href = "${url}";</script>`,
  "by a link": (url) => `<a href="${url}">Away</a><script>document.links[0].click();</script>`,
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

    await page.goto(`/frame/${openArtifact(page)}`);
    await expectRanAndRefused();
    await expectNothingSent(page, otherSite);
  });
}
