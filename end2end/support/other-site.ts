// A second origin on loopback that records whatever reaches it.
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

const PICTURE = '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"/>';

export class OtherSite {
  /** The path of each request, oldest first. */
  readonly requests: string[] = [];
  connections = 0;
  datagrams = 0;
  readonly #udp = createSocket("udp4").on("message", () => this.datagrams++);
  readonly #server = createServer((request, response) => {
    this.requests.push(request.url ?? "");
    // Open to every origin, so that only the app's own rules can stop a request.
    response.writeHead(200, { "content-type": "image/svg+xml", "access-control-allow-origin": "*" });
    response.end(PICTURE);
  }).on("connection", () => this.connections++);

  static async start(): Promise<OtherSite> {
    const site = new OtherSite();
    await once(site.#server.listen(0, "127.0.0.1"), "listening");
    await once(site.#udp.bind(0, "127.0.0.1"), "listening");
    return site;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  get stunUrl(): string {
    return `stun:127.0.0.1:${this.#udp.address().port}`;
  }

  async stop(): Promise<void> {
    this.#udp.close();
    const closed = once(this.#server.close(), "close");
    this.#server.closeAllConnections();
    await closed;
  }
}
