// A browser's program, with a home folder of its own, that is ended together with all that it started.
import { type ChildProcess, spawn } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";

const START_TIMEOUT_MS = 90_000;
const STOP_TIMEOUT_MS = 10_000;
const LOOK_EVERY_MS = 50;

export class Program {
  readonly home: string;
  #child?: ChildProcess;
  #log = "";
  #ended = false;
  readonly #kill = () => void this.#signal("SIGKILL");

  private constructor(home: string) {
    this.home = home;
  }

  static async prepare(): Promise<Program> {
    return new Program(await mkdtemp(path.join(tmpdir(), "tandem-browser-")));
  }

  start(command: string, args: string[], settings: Record<string, string> = {}): void {
    // Little is inherited, so that it finds no proxy, desktop or profile of the developer's.
    const env = { PATH: process.env.PATH, HOME: this.home, TMPDIR: this.home, LANG: "C.UTF-8", TZ: "UTC", ...settings };
    // Detached, it leads a process group, which one signal reaches.
    const child = spawn(command, args, { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
    this.#child = child;
    process.once("exit", this.#kill);
    for (const output of [child.stdout, child.stderr]) {
      output.setEncoding("utf8").on("data", (text: string) => (this.#log += text));
    }
    child.on("error", (error) => (this.#log += error.message));
    child.on("close", () => (this.#ended = true));
  }

  /** Repeats `attempt` until the program is ready for it. */
  async whenReady<T>(attempt: () => Promise<T>): Promise<T> {
    const deadline = Date.now() + START_TIMEOUT_MS;
    for (;;) {
      try {
        return await attempt();
      } catch (cause) {
        if (this.#ended || Date.now() > deadline) throw new Error(`${this.#child?.spawnfile} did not start.\n${this.#log}`, { cause });
      }
      await pause(LOOK_EVERY_MS);
    }
  }

  async stop(): Promise<void> {
    const deadline = Date.now() + STOP_TIMEOUT_MS;
    this.#signal("SIGTERM");
    // Its output closes only once the programs that it started have ended too.
    while (this.#child && !this.#ended && Date.now() < deadline) await pause(LOOK_EVERY_MS);
    this.#kill();
    process.off("exit", this.#kill);
    await rm(this.home, { recursive: true, force: true, maxRetries: 3 });
  }

  #signal(signal: NodeJS.Signals): void {
    try {
      if (this.#child?.pid) process.kill(-this.#child.pid, signal);
    } catch {
      // Nothing is left of the group.
    }
  }
}
