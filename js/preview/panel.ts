// A full preview: notices above the frame, and the console and controls under it.
import { CirclePause, CircleStop, ExternalLink, FileDown, RotateCw } from "lucide";
import type { Format, FromFrame } from "../frame/protocol";
import type { Preview } from "./preview";
import { Assistant } from "./assistant";
import { Console } from "./console";
import { deviceTabs, exportButtons, zoomButtons } from "./controls";
import { consent, needsConsent } from "./data";
import { button, described, element, icon, iconButton } from "./dom";
import { save, singleFile } from "./download";
import { HandingOut } from "./handing-out";
import { isQuestion } from "./messages";
import { Notices } from "./notices";
import { Questions } from "./questions";
import { Run, wasStuck } from "./run";
import { Store } from "./storage";
import { StorageControls } from "./storage-controls";
import { isPicture, type Subject, subjectOf } from "./subject";
import { onThemeChange } from "./theme";

const TYPING_PAUSE_MS = 350;
const BLANK = "Nothing is drawn.";
const HALTS = {
  stopped: "The preview is stopped.",
  stuck: "The page stopped answering, so it was closed.",
  wasStuck: "This page got stuck last time, so it has not been started.",
  data: "This page reads your data. In this browser a page that is written to do so can send it out, so run it only if you trust the chat's files and people.",
  left: "The page tried to go to another address, which a preview cannot do.",
};

export class Panel implements Preview {
  readonly #host: HTMLElement;
  readonly #life = new AbortController();
  readonly #stage = element("div", "preview-stage");
  readonly #halt = described(element("div", "empty"), "status");
  readonly #notices = new Notices();
  readonly #questions = new Questions();
  readonly #handingOut = new HandingOut(this.#stage, this.#questions);
  readonly #tab = Object.assign(element("a", "icon-button", icon(ExternalLink)), { target: "_blank", rel: "noopener" });
  readonly #stop = iconButton(CircleStop, "Stop the preview", () => this.#end("stopped"));
  readonly #downloads: HTMLButtonElement[];
  readonly #console: Console;
  readonly #assistant?: Assistant;
  #subject: Subject;
  #run?: Run;
  #typing?: number;
  /** What the user has asked the frame for. Unasked, it cannot save a file. */
  #expected: Format | null = null;

  constructor(host: HTMLElement) {
    this.#host = host;
    const subject = (this.#subject = subjectOf(host));
    const picture = isPicture(subject);
    if (subject.mode === "panel") this.#assistant = new Assistant(host, (on) => this.#run?.tell({ type: "picking", on }));
    const hasStorage = !picture && subject.mode !== "draft";
    const storage = hasStorage ? new StorageControls(Store.of(subject.id), this.#notices, this.#questions, () => void this.#reset(), this.#life.signal) : undefined;
    const present = (...parts: (Element | false | undefined)[]) => parts.filter((part) => part instanceof Element);
    this.#console = new Console(...present(this.#assistant?.autoFix, storage?.size, storage?.reset));
    this.#downloads = picture ? exportButtons((format) => this.#export(format)) : [iconButton(FileDown, "Download as one HTML file", () => void this.#download())];
    this.#tab.ariaLabel = this.#tab.title = "Open in its own tab";

    const reload = iconButton(RotateCw, "Reload the preview", () => this.#start());
    const actions = present(subject.kind === "design" && deviceTabs(this.#stage), this.#assistant?.pick, reload, this.#stop, ...this.#downloads, subject.mode === "panel" && this.#tab);
    const bar = element("div", "preview-bar", ...present(this.#console.toggle, this.#assistant?.fix), element("div", "preview-actions", ...actions));
    const zoom = picture && zoomButtons((zoom) => this.#run?.tell({ type: "zoom", zoom }));
    this.#stage.append(...present(this.#halt, zoom, this.#questions.element));
    host.append(this.#notices.element, this.#stage, this.#console.element, bar);

    if (picture) onThemeChange(() => this.#stop.disabled || this.#start(), this.#life.signal);
    this.#startUnlessStuck();
  }

  update(): void {
    const [before, now] = [this.#subject, subjectOf(this.#host)];
    this.#subject = now;
    this.#run?.retitle(now.name);
    if (now.source === before.source && now.version === before.version) return;
    if (now.mode !== "draft") return this.#startUnlessStuck();
    clearTimeout(this.#typing);
    this.#typing = setTimeout(() => this.#start(), TYPING_PAUSE_MS);
  }

  dispose(): void {
    this.#life.abort();
    clearTimeout(this.#typing);
    this.#run?.stop();
    this.#assistant?.dispose();
  }

  #startUnlessStuck(): void {
    this.#run?.stop();
    this.#tab.href = `/preview/${this.#subject.id}?version=${this.#subject.version}`;
    if (!wasStuck(this.#subject)) return this.#start();
    this.#clear();
    this.#end("wasStuck");
    // Another tab that is only just starting the page has set the mark too, and clears it once the page answers.
    const startIfCleared = () => {
      const isWaiting = !this.#halt.hidden && this.#halt.textContent?.includes(HALTS.wasStuck);
      if (isWaiting && !wasStuck(this.#subject)) this.#start();
    };
    addEventListener("storage", startIfCleared, { signal: this.#life.signal });
  }

  #start(): void {
    this.#run?.stop();
    this.#clear();
    if (needsConsent(this.#subject)) return this.#end("data");
    this.#halt.hidden = true;
    this.#stage.ariaBusy = "true";
    this.#stop.disabled = false;
    this.#run = new Run(this.#stage, this.#subject, {
      hear: (message) => this.#hear(message),
      outdated: () => this.#start(),
      lost: (how) => {
        this.#end(how);
        this.#problem(HALTS[how]);
      },
    });
  }

  #clear(): void {
    this.#expected = null;
    this.#console.source = this.#subject.source;
    for (const part of [this.#notices, this.#questions, this.#console]) part.clear();
    for (const download of this.#downloads) download.disabled = true;
    this.#assistant?.begin(this.#subject);
  }

  #end(why: keyof typeof HALTS): void {
    this.#run?.stop();
    this.#questions.clear();
    this.#assistant?.setPicking(false);
    this.#assistant?.started();
    const run = () => {
      if (why === "data") consent(this.#subject);
      this.#start();
    };
    this.#halt.replaceChildren(icon(CirclePause), element("p", "", HALTS[why]), button("button", run, why === "data" ? "Run it with the data" : "Run again"));
    this.#halt.hidden = false;
    this.#stage.ariaBusy = null;
    this.#stop.disabled = true;
    if (isPicture(this.#subject)) for (const download of this.#downloads) download.disabled = true;
  }

  #hear(message: FromFrame): void {
    switch (message.type) {
      case "log":
        if (this.#console.add(message.level, message.text, message.line)) this.#assistant?.report(this.#console.problems);
        return;
      case "loaded":
        this.#showLoaded();
        return this.#console.closeIfUnasked();
      case "notice":
        return this.#notices.add(message.text);
      case "blank":
        return message.blank ? this.#notices.add(BLANK) : this.#notices.remove(BLANK);
      case "link":
        return this.#questions.link(message.url);
      case "dialog":
        // A page that asks as it loads goes no further until it is answered.
        if (isQuestion(message)) this.#showLoaded();
        return this.#questions.dialog(message.dialog, message.text, message.value, (answer) => this.#run?.tell({ type: "answer", answer }));
      case "copy":
        return this.#handingOut.copy(message.copied);
      case "save":
        return this.#handingOut.save(message.blob, message.name);
      case "picked":
        return this.#assistant?.picked(message.start, message.end);
      case "pick-cancelled":
        return this.#assistant?.setPicking(false);
      case "exported":
        if (this.#expected) save(message.blob, this.#subject.name, this.#expected);
        this.#expected = null;
        return;
    }
  }

  #showLoaded(): void {
    this.#assistant?.started();
    this.#stage.ariaBusy = null;
    for (const download of this.#downloads) download.disabled = isPicture(this.#subject) && this.#console.problems.length > 0;
  }

  #problem(text: string): void {
    this.#hear({ type: "log", level: "error", text, line: null });
  }

  async #reset(): Promise<void> {
    this.#run?.stop();
    const isWhole = await Store.of(this.#subject.id).reset();
    if (this.#life.signal.aborted) return;
    this.#start();
    if (!isWhole) this.#notices.add("The data on the server was not reset, because the server could not be reached.");
  }

  #export(format: Format): void {
    this.#expected = format;
    this.#run?.tell({ type: "export", format });
  }

  async #download(): Promise<void> {
    try {
      save(await singleFile(this.#subject, this.#run?.used ?? new Set()), this.#subject.name, "html");
    } catch {
      this.#notices.add("The libraries for the download could not be fetched.");
    }
  }
}
