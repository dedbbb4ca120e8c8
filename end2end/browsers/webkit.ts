// Starts WebKitGTK's MiniBrowser on a virtual display, and sends it WebDriver's commands over HTTP.
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import type { Program } from "./program";
import { ROUTES, type Send } from "./webdriver";

const SETTINGS = {
  // A virtual display has no GPU, and imitating one is slow.
  WEBKIT_DISABLE_COMPOSITING_MODE: "1",
  // Otherwise GTK starts a message bus, which outlives it.
  DBUS_SESSION_BUS_ADDRESS: "disabled:",
  NO_AT_BRIDGE: "1",
};

/** The driver cannot pick a port and tell which. */
async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

async function post(url: string, parameters: object): Promise<unknown> {
  const response = await fetch(url, { method: "POST", body: JSON.stringify(parameters) });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

export async function startWebKit(program: Program): Promise<Send> {
  const port = await freePort();
  const driver = `http://127.0.0.1:${port}`;
  program.start("xvfb-run", ["--auto-servernum", "--server-args=-screen 0 1600x1200x24", "WebKitWebDriver", `--port=${port}`], SETTINGS);
  await program.whenReady(async () => (await fetch(`${driver}/status`)).json());
  const { sessionId } = (await post(`${driver}/session`, { capabilities: {} })) as { sessionId: string };
  return (command, parameters) => post(`${driver}/session/${sessionId}/${ROUTES[command].replace(":id", String(parameters.id))}`, parameters);
}
