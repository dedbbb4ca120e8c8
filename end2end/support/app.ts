// Runs the `tandem` binary on a free port, with a data folder of its own.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { chmod, mkdtemp, rm, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { MODEL_NAME, type ScriptedModel } from "./model";

/** Environment variables for the app. `undefined` removes one. */
export type Settings = Record<string, string | undefined>;

const START_TIMEOUT_MS = 45_000;
const STOP_TIMEOUT_MS = 20_000;

const targetFolder =
  process.env.CARGO_TARGET_DIR ?? fileURLToPath(new URL("../../target", import.meta.url));
const binary = process.env.TANDEM_BIN ?? path.join(targetFolder, "debug", "tandem");

export function modelSettings(model: ScriptedModel): Settings {
  return { TANDEM_PROVIDER: "openai", TANDEM_BASE_URL: model.baseUrl, TANDEM_MODEL: MODEL_NAME };
}

export const NO_MODEL: Settings = {
  TANDEM_PROVIDER: undefined,
  TANDEM_BASE_URL: undefined,
  TANDEM_MODEL: undefined,
};

export class App {
  /** The origin, such as `http://127.0.0.1:41234`. */
  url = "";
  /** All that the app has printed, across restarts. */
  log = "";
  readonly #folder: string;
  readonly #settings: Settings;
  #child?: ChildProcess;

  private constructor(folder: string, settings: Settings) {
    this.#folder = folder;
    this.#settings = settings;
  }

  static async launch(settings: Settings): Promise<App> {
    const app = new App(await makeFolder(), settings);
    try {
      await app.start();
    } catch (error) {
      // The reason it did not start matters more than how it then stopped.
      await app.dispose().catch(() => {});
      throw error;
    }
    return app;
  }

  /** Starts a stopped app on the port and data it had before. */
  async start(): Promise<void> {
    if (this.#running()) throw new Error("Tandem is already running.");
    const child = spawn(binary, [], { env: this.#environment(), stdio: ["ignore", "pipe", "pipe"] });
    this.#child = child;
    for (const output of [child.stdout, child.stderr]) {
      output.setEncoding("utf8").on("data", (text: string) => (this.log += text));
    }

    this.url = await new Promise<string>((resolve, reject) => {
      const fail = (why: string) => reject(new Error(`${binary} ${why}\n${this.log}`));
      setTimeout(() => fail("did not start in time."), START_TIMEOUT_MS).unref();
      child.on("error", (error) => fail(`could not be run: ${error.message}`));
      child.on("close", (code, signal) => fail(`ended with ${signal ?? code} before it was ready.`));
      createInterface(child.stdout).on("line", (line) => {
        const ready = /Tandem is running at (http:\/\/[\d.]+:\d+)/.exec(line);
        if (ready) resolve(ready[1]);
      });
    });
  }

  /** Stops the app and keeps its data. Throws if SIGTERM does not end it cleanly. */
  async stop(): Promise<void> {
    const child = this.#running();
    if (!child) return;
    const exited = once(child, "exit");
    const deadline = setTimeout(() => child.kill("SIGKILL"), STOP_TIMEOUT_MS);
    child.kill("SIGTERM");
    const [code, signal] = await exited;
    clearTimeout(deadline);
    if (code !== 0) throw new Error(`Tandem did not stop cleanly: ${signal ?? code}\n${this.log}`);
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.start();
  }

  /** Stops the app and deletes its data. */
  async dispose(): Promise<void> {
    try {
      await this.stop();
    } finally {
      await rm(this.#folder, { recursive: true, force: true, maxRetries: 3 });
    }
  }

  #running(): ChildProcess | undefined {
    const child = this.#child;
    return child?.pid && child.exitCode === null && child.signalCode === null ? child : undefined;
  }

  #environment(): Settings {
    // A developer's own database and model must never be reached from a test.
    const inherited = Object.entries(process.env).filter(
      ([name]) => name !== "DATABASE_URL" && !name.startsWith("TANDEM_"),
    );
    return {
      ...Object.fromEntries(inherited),
      TANDEM_DATA: path.join(this.#folder, "data"),
      TANDEM_ADDR: "127.0.0.1:0",
      TANDEM_SIGNUP: "open",
      ...this.#settings,
      ...(this.url && { TANDEM_ADDR: new URL(this.url).host }),
    };
  }
}

// Under root, Postgres runs as `nobody`, who must be able to enter every folder on the way.
async function makeFolder(): Promise<string> {
  const parent = (await anyoneCanEnter(tmpdir())) ? tmpdir() : "/tmp";
  const folder = await mkdtemp(path.join(parent, "tandem-"));
  await chmod(folder, 0o711);
  return folder;
}

async function anyoneCanEnter(folder: string): Promise<boolean> {
  const parent = path.dirname(folder);
  const open = ((await stat(folder)).mode & 0o001) !== 0;
  return open && (parent === folder || anyoneCanEnter(parent));
}
