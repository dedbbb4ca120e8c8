// Starts Firefox, and sends it WebDriver's commands over Marionette, its built-in server. Debian has no geckodriver.
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { connect, type Socket } from "node:net";
import path from "node:path";
import type { Program } from "./program";
import type { Send } from "./webdriver";

const PREFERENCES = {
  // Any free port, which it then writes into the profile.
  "marionette.port": 0,
  // Names are looked up only where the name server is the test's own.
  "network.dns.disabled": !process.env.TANDEM_OWN_DNS,
  // Marionette would turn off the early connections that a user's Firefox makes.
  "network.http.speculative-parallel-limit": 20,
  // Otherwise a dialog comes up when a control sends its form from loopback to a name.
  "security.warn_submit_secure_to_insecure": false,
  // WebRTC keeps to loopback, where the tests listen, and announces no names.
  "media.peerconnection.ice.force_interface": process.platform === "linux" ? "lo" : "lo0",
  "media.peerconnection.ice.obfuscate_host_addresses": false,
  "media.peerconnection.ice.loopback": true,
  "network.proxy.type": 0,
  "network.manage-offline-status": false,
};

type Response = [kind: 1, id: number, error: { error: string; message: string } | null, result: { value?: unknown } | null];

/** Each message is its length in bytes, a colon, and JSON. */
async function* messagesFrom(socket: Socket): AsyncGenerator<unknown, void> {
  let unread = Buffer.alloc(0);
  for await (const chunk of socket) {
    unread = Buffer.concat([unread, chunk]);
    while (unread.includes(":")) {
      const start = unread.indexOf(":") + 1;
      const end = start + parseInt(unread.toString("ascii", 0, start));
      if (unread.length < end) break;
      yield JSON.parse(unread.toString("utf8", start, end));
      unread = unread.subarray(end);
    }
  }
}

export async function startFirefox(program: Program): Promise<Send> {
  const preferences = Object.entries(PREFERENCES).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`);
  await writeFile(path.join(program.home, "user.js"), preferences.join(""));
  program.start(process.env.FIREFOX ?? "firefox-esr", ["--headless", "--marionette", "--no-remote", "--profile", program.home]);
  const socket = await program.whenReady(async () => {
    const port = parseInt(await readFile(path.join(program.home, "MarionetteActivePort"), "utf8"));
    const opening = connect(port, "127.0.0.1");
    await once(opening, "connect");
    return opening;
  });

  const messages = messagesFrom(socket);
  let sent = 0;
  // The tests send one command at a time, so the next message is its response.
  async function send(command: string, parameters: object): Promise<unknown> {
    const request = JSON.stringify([0, ++sent, `WebDriver:${command}`, parameters]);
    socket.write(`${Buffer.byteLength(request)}:${request}`);
    const next = await messages.next();
    if (next.done) throw new Error("Firefox has ended.");
    const [, , failure, result] = next.value as Response;
    if (failure) throw new Error(`${failure.error}: ${failure.message}`);
    return result?.value;
  }

  // It greets first.
  await messages.next();
  await send("NewSession", {});
  return send;
}
