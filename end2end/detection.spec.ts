// Artifacts found in replies, and the cards that stand in for their fences.
import { expect, fence, htmlPage, lines, python, test } from "./support/fixtures";
import { button, type Screen } from "./support/screen";

async function liveAndReloaded(ui: Screen, check: () => Promise<void>): Promise<void> {
  await test.step("live", check);
  await ui.reload();
  await test.step("after a reload", check);
}

test("each of three cards opens its own artifact, also where two pages start alike", async ({ ui, model }) => {
  const sameStart = lines(8, (number) => `<meta name="shared-${number}" content="the same in both">`);
  const page = (name: string) => fence("html", htmlPage(name, `<h1>Welcome to ${name}</h1>`, sameStart));
  model.reply(page("Harbour"), fence("python rates.py", python("rate")), page("Meadow"), fence("sh", "ls -l\n"));
  await ui.open("/");
  await ui.ask("Make three things");

  await liveAndReloaded(ui, async () => {
    await expect(ui.card(/\d+ lines/)).toContainText(["Harbour", "rates.py", "Meadow"]);
    await expect(ui.reply.getByRole("code")).toHaveText(["ls -l"]);
    await ui.card("Meadow").click();
    await expect(ui.preview.getByRole("heading")).toHaveText("Welcome to Meadow");
    await ui.card("rates.py").click();
    await expect(ui.panel).toContainText("rate_20 = 20");
    await ui.card("Harbour").click();
    await expect(ui.preview.getByRole("heading")).toHaveText("Welcome to Harbour");
  });
});

test("a markdown fence with a fence inside it is one artifact", async ({ ui, model }) => {
  const readme = `# Widget\n\n${fence("bash", "make install\n")}## Licence\n\n${lines(12, (number) => `- Term ${number}`)}`;
  model.reply(fence("markdown", readme), "Anything else?");
  await ui.open("/");
  await ui.ask("Write a README");

  await liveAndReloaded(ui, async () => {
    await ui.showInSide("Artifacts");
    await expect(ui.index.getByRole("listitem")).toHaveCount(1);
    await expect(ui.reply.getByRole("paragraph")).toHaveText(["Anything else?"]);
    await expect(ui.reply).not.toContainText("Licence");
    await ui.card("Widget").click();
    await expect(ui.panel.getByRole("heading", { level: 1 })).toHaveText("Widget");
    await expect(ui.panel.getByRole("heading", { name: "Licence" })).toBeVisible();
    await expect(ui.panel.getByRole("code")).toHaveText("make install");
  });
});

test("separate HTML, CSS and JavaScript run as one page, which CSS alone never blanks", async ({ ui, model }) => {
  model.reply(
    fence("html", htmlPage("Counter", '<button id="count">0</button>\n<script src="script.js"></script>', '<link rel="stylesheet" href="style.css">\n')),
    fence("css", "#count { color: rgb(0, 128, 0); }\n"),
    fence("js", 'const count = document.getElementById("count");\ncount.onclick = () => count.textContent++;\n'),
  );
  model.reply(fence("css", lines(20, (number) => `#count.size-${number} { font-size: ${number}px; }`)));
  const counter = ui.preview.getByRole("button");
  await ui.open("/");
  await ui.ask("Make a counter");

  await liveAndReloaded(ui, async () => {
    await ui.showInSide("Artifacts");
    await expect(ui.index.getByRole("listitem")).toHaveCount(1);
    await expect(ui.card("included in the page")).toContainText(["CSS", "JavaScript"]);
    await expect(counter).toHaveCSS("color", "rgb(0, 128, 0)");
    await counter.click();
    await expect(counter).toHaveText("1");
  });

  await ui.ask("Add sizes");
  await ui.card(/20 lines/).click();
  await expect(ui.panel).toContainText("#count.size-20");
  await button(ui.index, /^Counter/).click();
  await counter.click();
  await expect(counter).toHaveText("1");
});

test("a revised fence is the next version, and each card opens its own", async ({ ui, model }) => {
  model.reply(fence("python rates.py", python("rate"))).reply(fence("python rates.py", `${python("rate")}added = 1\n`));
  await ui.open("/");
  await ui.ask("List the rates");
  await ui.ask("Add one");

  await liveAndReloaded(ui, async () => {
    await ui.showInSide("Artifacts");
    await expect(ui.index.getByRole("listitem")).toHaveText([/rates\.py.*Version 2/]);
    await button(ui.replies.first(), /rates\.py/).click();
    await expect(ui.version).toHaveValue("1");
    await expect(ui.panel).not.toContainText("added = 1");
    await ui.card(/rates\.py.*Version 2/).click();
    await expect(ui.panel).toContainText("added = 1");
  });
});

test("Design mode asks for one page, and shows it at each device's width", async ({ ui, model }) => {
  model.reply(fence("html", htmlPage("Bakery", "<h1>Fresh daily</h1>")));
  await ui.open("/");
  await ui.chat.getByRole("switch", { name: "Design mode" }).check();
  await ui.ask("A page for a bakery");
  expect(model.requests[0].prompt).toContain("<design_mode>");
  await expect(ui.card(/Bakery Design/)).toBeVisible();

  const heading = ui.preview.getByRole("heading", { name: "Fresh daily" });
  for (const [device, least, most] of [["Phone", 320, 430], ["Tablet", 744, 1024], ["Desktop", 1200, 1920]] as const) {
    await button(ui.panel, device).click();
    await expect(async () => {
      const width = await heading.evaluate(() => innerWidth);
      expect(width, device).toBeGreaterThanOrEqual(least);
      expect(width, device).toBeLessThanOrEqual(most);
    }).toPass({ timeout: 10_000 });
    await expect(ui.panel.locator("iframe")).toBeInViewport({ ratio: 0.99 });
  }

  await button(ui.panel, "Code").click();
  await expect(ui.panel.getByRole("code")).toContainText("<h1>Fresh daily</h1>");
});

test("a card takes its artifact's new name", async ({ page, ui, model }) => {
  model.reply(fence("python rates.py", python("rate")));
  await ui.open("/");
  await ui.ask("Write it");
  await button(ui.panelTitle, "rates.py").click();
  await ui.panel.getByRole("textbox", { name: "Artifact title" }).fill("tariffs.py");
  await page.keyboard.press("Enter");
  await liveAndReloaded(ui, () => expect(ui.card(/lines/)).toContainText("tariffs.py"));
});
