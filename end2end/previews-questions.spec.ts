// A page's `alert`, `confirm` and `prompt`: its code waits for the answer, and none of it runs twice.
import { pathToFileURL } from "node:url";
import { expect, htmlPage, type Preview, test } from "./support/preview";
import { button } from "./support/screen";

/** `note` adds to a record on the page, which so shows all that ran, how often, and in what order. */
const NOTES = `<output></output><script>function note(text) { document.querySelector("output").append(text + ";"); }</script>`;
const notes = (preview: Preview) => preview.frame.locator("output");

const onClick = (code: string) => `<button>Go</button><script>document.querySelector("button").addEventListener("click", ${code});</script>`;
const ASK = `note("before"); note(confirm("Sure?"));`;

test("alert shows its message, and confirm and prompt get the user's answer", async ({ preview }) => {
  const body = `<p>Nothing yet</p><script>const say = (text) => (document.querySelector("p").textContent = text)</script>
<button onclick="alert('Saved <b>')">Save</button>
<button onclick="say(confirm('Delete it?') ? 'Deleted' : 'Kept')">Delete</button>
<button onclick="say('Hello ' + prompt('Your name?', 'Ada'))">Greet</button>`;
  await preview.show("html", htmlPage("Questions", body));
  await button(preview.frame, "Save").click();
  await expect(preview.dialog).toContainText("Saved <b>");
  await button(preview.dialog, "OK").click();

  for (const [choice, outcome] of [["Cancel", "Kept"], ["OK", "Deleted"]]) {
    await button(preview.frame, "Delete").click();
    await expect(preview.dialog).toContainText("Delete it?");
    await button(preview.dialog, choice).click();
    await expect(preview.frame.getByRole("paragraph")).toHaveText(outcome);
  }

  await button(preview.frame, "Greet").click();
  await expect(preview.dialog.getByRole("textbox")).toHaveValue("Ada");
  await preview.dialog.getByRole("textbox").fill("Grace");
  await preview.dialog.getByRole("textbox").press("Enter");
  await expect(preview.frame.getByRole("paragraph")).toHaveText("Hello Grace");
  await expect(preview.button("Fix it")).toBeHidden();
});

test("code before a question runs once for each click", async ({ preview }) => {
  const handler = "score++; if (confirm('Sure?')) score += 10; this.textContent = 'Score ' + score";
  await preview.show("html", `<script>let score = 0</script><button onclick="${handler}">Score 0</button>`);
  const scorer = preview.frame.getByRole("button");
  await scorer.click();
  await preview.answer("Sure?", "Cancel");
  await expect(scorer).toHaveText("Score 1");
  await scorer.click();
  await preview.answer("Sure?", "OK");
  await expect(scorer).toHaveText("Score 12");
});

/** In each, Go notes "before", asks "Sure?" and notes the answer. */
const PLACES: Record<string, string> = {
  "a handler attribute": `<button onclick='${ASK}'>Go</button>`,
  "an attribute added by innerHTML": `<div></div><script>document.querySelector("div").innerHTML = \`<button onclick='${ASK}'>Go</button>\`</script>`,
  "an attribute added by setAttribute": `<button>Go</button><script>document.querySelector("button").setAttribute("onclick", '${ASK}')</script>`,
  "a handler property": `<button>Go</button><script>document.querySelector("button").onclick = function () { ${ASK} }</script>`,
  "helpers in another script": `<button onclick="remove1()">Go</button><script>function remove1() { note("before")\nnote(sure("Sure?")) }</script>
<script>const sure = (text) => really(text); function really() { return window.confirm(arguments[0]); }</script>`,
  "bound, private and inherited methods": `<script>class Base { ask(text) { return confirm(text); } }
class List extends Base { #name = "before"; #sure() { return super.ask("Sure?"); } clear() { note(this.#name); note(this.#sure()); } }
const list = new List();</script>${onClick("list.clear.bind(list)")}`,
  "a callback, a table of actions and optional calls": `<script>const actions = { go: () => confirm("Sure?") }, none = null;
function guard(check, text) { var text = text || "lost"; note(text); none?.go(note("skipped")); note(check?.call(null)); }</script>
${onClick(`() => guard(() => actions["g" + "o"](), "before")`)}`,
  "the callbacks of forEach and filter": onClick(`() => ["before"].forEach((text) => { note(text); note([1].filter(() => confirm("Sure?")).length === 1); })`),
  "a page with its own `Event` and `useItem`": `<script>class Event {} function useItem() { note("before"); }</script>${onClick(`() => { useItem(); note(confirm("Sure?")); }`)}`,
  "a page with its own `Element`": `<script>class Element {}</script><button onclick='${ASK}'>Go</button>`,
  "a timer": onClick(`() => setTimeout(() => { ${ASK} })`),
  "an async function, after await": onClick(`async () => { await new Promise((resume) => setTimeout(resume)); ${ASK} }`),
  "a chain of promises": onClick(`() => Promise.resolve("before").then(note).then(() => confirm("Sure?")).then(note)`),
  "a promise's executor": onClick(`() => { note("before"); new Promise((resolve) => resolve(confirm("Sure?"))).then(note); }`),
  "an async function that nobody awaits": `<script>let sure; async function ask() { sure = confirm("Sure?"); }</script>${onClick(`() => { note("before"); ask(); note(sure); }`)}`,
  "a click that the page makes": `<i onclick="window.sure = confirm('Sure?')"></i>${onClick(`() => { note("before"); document.querySelector("i").click(); note(sure); }`)}`,
  "a module": `<button>Go</button><script type="module">const ask = window.confirm; document.querySelector("button").onclick = () => { note("before"); note(ask("Sure?")); };</script>`,
};

for (const [place, body] of Object.entries(PLACES)) {
  test(`a question in ${place} waits for the answer`, async ({ preview }) => {
    await preview.show("html", NOTES + body);
    await button(preview.frame, "Go").click();
    await expect(preview.dialog).toBeVisible();
    await expect(notes(preview)).toHaveText("before;");
    await preview.answer("Sure?", "OK");
    await expect(notes(preview)).toHaveText("before;true;");
    await button(preview.frame, "Go").click();
    await preview.answer("Sure?", "Cancel");
    await expect(notes(preview)).toHaveText("before;true;before;false;");
    await expect(preview.button("Fix it")).toBeHidden();
  });
}

test("a double click asks once", async ({ preview }) => {
  await preview.show("html", NOTES + onClick(`() => { ${ASK} setTimeout(() => note("end"), 100); }`));
  await button(preview.frame, "Go").dblclick();
  await preview.answer("Sure?", "OK");
  await expect(notes(preview)).toHaveText("before;true;end;");
});

test("a loop prompts until the answer is valid", async ({ preview }) => {
  const loop = `() => { let age, tries = 0; do { age = prompt("Age " + ++tries + "?")?.trim(); } while (!/^\\d+$/.test(age)); note(age + " in " + tries); }`;
  await preview.show("html", NOTES + onClick(loop));
  await button(preview.frame, "Go").click();
  await preview.answer("Age 1?", "OK", "old");
  await preview.answer("Age 2?", "Cancel");
  await preview.answer("Age 3?", "OK", " 42 ");
  await expect(notes(preview)).toHaveText("42 in 3;");
});

test("the answer decides whether a link is followed, a form is sent and a box is ticked", async ({ preview, otherSite }) => {
  const body = `<a href="${otherSite.url}/away" onclick="note('link'); return confirm('Leave?')">Away</a>
<dialog open><form method="dialog" onsubmit="note('form'); return confirm('Send?')"><button onclick="note('button'); return confirm('Press?')">Send</button></form></dialog>
<input type="checkbox" onclick="const sure = confirm('Tick?'); note(this.checked); return sure" onchange="note('changed')">`;
  await preview.show("html", NOTES + body);
  await preview.frame.getByRole("link").click();
  await preview.answer("Leave?", "Cancel");
  await preview.frame.getByRole("link").click();
  await preview.answer("Leave?", "OK");
  await preview.answer(`${otherSite.url}/away`, "Cancel");

  const [send, box] = [button(preview.frame, "Send"), preview.frame.getByRole("checkbox")];
  await send.click();
  await preview.answer("Press?", "Cancel");
  for (const choice of ["Cancel", "OK"] as const) {
    await send.click();
    await preview.answer("Press?", "OK");
    await preview.answer("Send?", choice);
  }
  await expect(send).toBeHidden();

  for (const choice of ["Cancel", "OK"] as const) {
    await box.click();
    await preview.answer("Tick?", choice);
  }
  await expect(notes(preview)).toHaveText("link;link;button;button;form;button;form;true;true;changed;");
  await expect(box).toBeChecked();
});

test("later listeners wait for the answer, and the code after it still has its event", async ({ preview }) => {
  const body = `<div onclick="note('row')"><button id="go" onclick="drop()">Go</button></div><script>
function drop() { if (confirm("Sure?")) event.stopPropagation(); note(event.currentTarget.id); }
go.addEventListener("click", () => note("second"));
const removed = () => note("removed");
go.addEventListener("click", removed);
go.removeEventListener("click", removed);
</script>`;
  await preview.show("html", NOTES + body);
  await button(preview.frame, "Go").click();
  await preview.answer("Sure?", "OK");
  await button(preview.frame, "Go").click();
  await preview.answer("Sure?", "Cancel");
  await expect(notes(preview)).toHaveText("go;second;go;second;row;");
  await expect(preview.frame.locator("[onclick='drop()']")).toBeVisible();
});

test("timers stand still during a question, so a game's loop asks once", async ({ preview }) => {
  const game = `() => {
  const loop = setInterval(() => { note("tick"); if (!confirm("Again?")) clearInterval(loop); }, 1);
  setTimeout(() => note("later"), 30);
}`;
  await preview.show("html", NOTES + onClick(game));
  await button(preview.frame, "Go").click();
  await preview.answer("Again?", "Cancel");
  await expect(notes(preview)).toHaveText("tick;later;");
  await expect(preview.dialog).toBeHidden();
});

test("a question as the page loads holds the rest of the page, and its declarations stay global", async ({ preview }) => {
  const source = `${NOTES}<script src="https://cdn.jsdelivr.net/npm/chart.js"></script><script>
note("first " + typeof Chart)
document.addEventListener("DOMContentLoaded", () => note("ready " + confirm("Start?")))
const user = prompt("Your name?"), { length } = user
for (var round = 0; round < 2; round++) var last = round
class Player { name = user }
let unset
document.write("<h1>Hello " + shout() + "</h1>")
function shout() { return user.toUpperCase() }
</script>
<script>note([new Player().name, length, window.last, typeof window.shout, "user" in window, unset].join())
addEventListener("load", () => note("load " + document.scripts.length))</script>
<body onload="note('onload ' + confirm('Loaded?'))"><button onclick="note(shout())">Go</button>`;
  await preview.show("html", source);
  await preview.answer("Your name?", "OK", "Ada");
  await preview.answer("Start?", "OK");
  await preview.answer("Loaded?", "Cancel");
  await button(preview.frame, "Go").click();
  await expect(notes(preview)).toHaveText("first function;Ada,3,1,function,false,;ready true;load 4;onload false;ADA;");
  await expect(preview.frame.getByRole("heading")).toHaveText("Hello ADA");
  await expect(preview.button("Fix it")).toBeHidden();
});

test("modules and JSX scripts that ask as they load keep their order", async ({ preview }) => {
  const source = `${NOTES}<script type="module">note(prompt("One?")); addEventListener("DOMContentLoaded", () => note("ready"));</script>
<script type="module">note("module");</script>
<script type="text/babel">const two: string = prompt("Two?");</script><script type="text/babel">note(two);</script>`;
  await preview.show("html", source);
  await preview.answer("One?", "OK", "1");
  await preview.answer("Two?", "OK", "2");
  await expect(notes(preview)).toHaveText(/^1;module;(ready;2|2;ready);$/);
});

test("a component's handlers and effects wait for the answer", async ({ preview }) => {
  const source = `import { useCallback, useEffect, useState } from "react";
function Row({ onRemove }: { onRemove?: (name: string) => boolean }) {
  return <button name="milk" onClick={(event) => onRemove?.(event.currentTarget.name) && event.stopPropagation()}>Remove</button>;
}
export default function App() {
  const [notes, setNotes] = useState("");
  const [size, setSize] = useState("S");
  const [done, setDone] = useState(false);
  const note = (text: unknown) => setNotes((earlier) => earlier + text + ";");
  const remove = useCallback((name: string) => { note(name); return window.confirm("Remove?"); }, []);
  useEffect(() => { note(prompt("Name?")); }, []);
  return <>
    <output>{notes}</output>
    <div id="row" onClick={(event) => note(event.currentTarget.id)}><Row onRemove={remove} /></div>
    <select value={size} onChange={(event) => { if (confirm("Resize?")) setSize(event.target.value); }}><option>S</option><option>M</option><option>L</option></select>
    <input type="checkbox" checked={done} onChange={(event) => { if (confirm("Done?")) setDone(event.target.checked); }} />
    <p>{size} {String(done)}</p>
  </>;
}`;
  await preview.show("react", source);
  await preview.answer("Name?", "OK", "Ada");
  for (const [choice, size] of [["OK", "M"], ["Cancel", "L"]] as const) {
    await button(preview.frame, "Remove").click();
    await preview.answer("Remove?", choice);
    await preview.frame.getByRole("combobox").selectOption(size);
    await preview.answer("Resize?", choice);
    await preview.frame.getByRole("checkbox").click();
    await preview.answer("Done?", choice);
  }
  await button(preview.frame, "Remove").click();
  await preview.answer("Remove?", "OK");
  await expect(notes(preview)).toHaveText("Ada;milk;milk;row;milk;");
  await expect(preview.frame.getByRole("paragraph")).toHaveText("M true");
  await expect(preview.frame.getByRole("combobox")).toHaveValue("M");
  await expect(preview.frame.getByRole("checkbox")).toBeChecked();
});

test("where code cannot pause it runs once, and the user hears that the page was told Cancel", async ({ preview }) => {
  const places = {
    Eval: `note(eval("sure()"))`,
    Constructor: "new (class { constructor() { note(sure()); } })()",
    Sort: "[1, 2].sort(() => note(sure()))",
    Getter: "note({ get value() { return sure(); } }.value)",
  };
  const buttons = Object.entries(places).map(([name, code]) => `<button onclick='note("${name}"); ${code}'>${name}</button>`);
  await preview.show("html", `${NOTES}<script>function sure() { return confirm("Sure?"); }</script>${buttons.join("")}`);
  for (const name of Object.keys(places)) {
    await button(preview.frame, name).click();
    await preview.answer("Sure? A preview cannot pause here for an answer, so the page was told Cancel.", "OK");
  }
  await expect(notes(preview)).toHaveText("Eval;false;Constructor;false;Sort;false;Getter;false;");
});

test("errors around a question are at their lines, and can be caught", async ({ preview }) => {
  const source = `${NOTES}
<button onclick="confirm('Sure?'); missing()">Attribute</button>
<button onclick="try { fail() } catch (error) { note(error.message) } fail()">Function</button>
<script>
function fail() {
  if (confirm("Sure?"))
    throw new Error("Failed");
}
prompt("Name?");
document
  .body.click.absent();
</script><script>note("next")</script>`;
  await preview.show("html", source);
  await preview.answer("Name?", "OK");
  await button(preview.frame, "Attribute").click();
  await preview.answer("Sure?", "OK");
  await button(preview.frame, "Function").click();
  await preview.answer("Sure?", "OK");
  await expect(notes(preview)).toHaveText("next;Failed;");
  await preview.answer("Sure?", "OK");
  await expect(preview.entries).toHaveText([/^TypeError: .*absent is not a functionline 11$/, "ReferenceError: missing is not definedline 2", "Error: Failedline 7"]);
});

test("a question is not lost behind many alerts", async ({ preview }) => {
  await preview.show("html", NOTES + onClick(`() => { for (let n = 0; n < 500; n++) alert("Hello"); note(confirm("Sure?")); }`));
  await button(preview.frame, "Go").click();
  await expect(preview.dialog).toContainText("Hello");
  while ((await preview.dialog.innerText()).includes("Hello")) await button(preview.dialog, "OK").click();
  await preview.answer("Sure?", "OK");
  await expect(notes(preview)).toHaveText("true;");
});

test("a page that never asks is left as it is", async ({ preview }) => {
  const written = "function send(callback) { const prompt = 'Please confirm'; callback(prompt); }";
  await preview.show("html", `${NOTES}<script>${written}\nnote(send); note(/native code/.test(addEventListener));</script>`);
  await expect(notes(preview)).toHaveText(`${written};true;`);
});

test("a downloaded component asks with the browser's own dialog", async ({ page, preview }, info) => {
  await preview.show("react", `export default () => <button onClick={(event) => event.target.append(" " + prompt("Name?"))}>Hello</button>`);
  await (await preview.download("Download as one HTML file")).saveAs(info.outputPath("hello.html"));
  await page.goto(pathToFileURL(info.outputPath("hello.html")).href);
  page.once("dialog", (dialog) => void dialog.accept("Ada"));
  await button(page, "Hello").click();
  await expect(button(page, "Hello Ada")).toBeVisible();
});
