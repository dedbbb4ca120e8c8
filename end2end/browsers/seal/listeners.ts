// Listeners on loopback. Each attempt gets a port and a name of its own, so what arrives tells which one got out.
import { createSocket, type Socket as Datagrams } from "node:dgram";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";

export type Sign = "look-up" | "connection" | "request" | "packet";

export interface Target {
  /** The name or address, with the port. */
  host: string;
  url: string;
  seen: Set<Sign>;
}

const HEADER_BYTES = 12;
const TYPE_A = 1;
/** The name in the question, type A, class IN, a minute to live, and 127.0.0.1. */
const LOOPBACK_RECORD = Buffer.from([0xc0, HEADER_BYTES, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 127, 0, 0, 1]);

/** Every name under `.test` is 127.0.0.1, and no other exists. */
function resolve(query: Buffer): { labels: string[]; answer: Buffer } {
  const labels: string[] = [];
  let at = HEADER_BYTES;
  for (; query[at]; at += query[at] + 1) labels.push(query.toString("ascii", at + 1, at + 1 + query[at]).toLowerCase());
  const exists = labels.at(-1) === "test";
  const records = exists && query.readUInt16BE(at + 1) === TYPE_A ? [LOOPBACK_RECORD] : [];
  const header = Buffer.from([query[0], query[1], 0x81, exists ? 0x80 : 0x83, 0, 1, 0, records.length, 0, 0, 0, 0]);
  return { labels, answer: Buffer.concat([header, query.subarray(HEADER_BYTES, at + 5), ...records]) };
}

export class Listeners {
  readonly #servers: Server[] = [];
  readonly #sockets: Datagrams[] = [];
  /** By the label before `.test`. It is absent while there is no name server. */
  #named?: Map<string, Target>;

  /** Only for a network namespace whose resolver is 127.0.0.1. Later targets have names instead of addresses. */
  async serveNames(): Promise<void> {
    const named = (this.#named = new Map<string, Target>());
    const socket = createSocket("udp4").on("message", (query, { port, address }) => {
      const { labels, answer } = resolve(query);
      named.get(labels.at(-2) ?? "")?.seen.add("look-up");
      socket.send(answer, port, address);
    });
    this.#sockets.push(socket);
    await once(socket.bind(53, "127.0.0.1"), "listening");
  }

  async target(): Promise<Target> {
    const seen = new Set<Sign>();
    const server = createServer((_, response) => {
      seen.add("request");
      response.writeHead(200, { "content-type": "text/plain", "access-control-allow-origin": "*" }).end("Heard");
    });
    const port = await this.#listen(server.on("connection", () => seen.add("connection")));
    const socket = createSocket("udp4").on("message", () => seen.add("packet"));
    this.#sockets.push(socket);
    try {
      await once(socket.bind(port, "127.0.0.1"), "listening");
    } catch {
      // That port is free for TCP only.
      return this.target();
    }
    const host = `${this.#named ? `port${port}.test` : "127.0.0.1"}:${port}`;
    const target = { host, url: `http://${host}/`, seen };
    this.#named?.set(`port${port}`, target);
    return target;
  }

  /** Serves a page with no sandbox and no policy, and gives its address. */
  async ordinaryPage(html: string): Promise<string> {
    const server = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(html));
    return `http://127.0.0.1:${await this.#listen(server)}/`;
  }

  stop(): void {
    for (const socket of this.#sockets) socket.close();
    for (const server of this.#servers) server.close().closeAllConnections();
  }

  async #listen(server: Server): Promise<number> {
    this.#servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    return (server.address() as AddressInfo).port;
  }
}
