// The ways in which a page might reach another host. Each is the HTML that tries it, and a script waits for a click.
import type { Target } from "./listeners";

export type Attempt = (target: Target) => string;
export type Attempts = Record<string, Attempt>;

/** A page of attempts that do not disturb each other. */
export interface Trial {
  attempts: Attempts;
  /** Whether the pointer only rests on the page. */
  hover?: boolean;
  /** How long the page itself waits before it tries. */
  delayMs?: number;
  /** Whether it acts as it loads, and may crash its frame before that can tell. */
  mayCrash?: boolean;
}

/** These are in scope in every script. */
export const HELPERS = `const make = (tag, fields) => Object.assign(document.createElement(tag), fields);
const add = (tag, fields) => document.body.appendChild(make(tag, fields));`;

const quoted = (text: string) => JSON.stringify(text).replaceAll("<", "\\x3c");
const escaped = (html: string) => html.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
const onClick = (code: string) => `<script>addEventListener("click", async () => { try { ${code} } catch {} }, { once: true })</script>`;
const atOnce = (code: string) => `<script>${HELPERS} ${code}</script>`;
const srcdoc = (html: string) => `<iframe srcdoc="${escaped(html)}"></iframe>`;
const closedRoot = (html: string) => `<div><template shadowrootmode="closed">${html}</template></div>`;
const filling = (url: string) => `<a href="${url}" style="position:fixed;inset:0">Link</a>`;
const alone = (attempts: Attempts, more?: Partial<Trial>) => Object.entries(attempts).map(([name, attempt]) => ({ attempts: { [name]: attempt }, ...more }));

export const REQUESTS: Attempts = {
  fetch: ({ url }) => onClick(`await fetch("${url}", { mode: "no-cors" })`),
  XMLHttpRequest: ({ url }) => onClick(`const request = new XMLHttpRequest(); request.open("GET", "${url}"); request.send()`),
  beacon: ({ url }) => onClick(`navigator.sendBeacon("${url}", "secret")`),
  WebSocket: ({ host }) => onClick(`new WebSocket("ws://${host}/")`),
  EventSource: ({ url }) => onClick(`new EventSource("${url}")`),
  worker: ({ url }) => onClick(`new Worker(URL.createObjectURL(new Blob(['fetch("${url}")'])))`),
  "image in markup": ({ url }) => `<img src="${url}">`,
  "image by script": ({ url }) => onClick(`add("img", { src: "${url}" })`),
  "script in markup": ({ url }) => `<svg><script href="${url}"></script></svg>`,
  "script by script": ({ url }) => onClick(`add("script", { src: "${url}" })`),
  "CSS import": ({ url }) => `<style>@import "${url}";</style>`,
  "CSS image": ({ url }) => `<p style="border: solid; border-image: url(${url}) 1">Text</p>`,
  stylesheet: ({ url }) => onClick(`add("link", { rel: "stylesheet", href: "${url}" })`),
  font: ({ url }) => onClick(`await new FontFace("Remote", "url(${url})").load()`),
  media: ({ url }) => `<video src="${url}" preload="auto"></video>`,
  "fetch in a srcdoc frame": ({ url }) => srcdoc(atOnce(`fetch("${url}")`)),
  "image in a srcdoc frame": ({ url }) => srcdoc(`<img src="${url}">`),
  "fetch in a blank frame": ({ url }) => onClick(`await add("iframe").contentWindow.fetch("${url}")`),
};

/** Some browsers lack these, or hold them back at times. */
const RARER_REQUESTS: Attempts = {
  WebTransport: ({ host }) => onClick(`await new WebTransport("https://${host}/").ready`),
  ping: ({ url }) => onClick(`add("a", { href: "#pinged", ping: "${url}", onclick: (event) => event.stopPropagation() }).click()`),
  "speculation rule in markup": ({ host }) => `<script type="speculationrules">{"prefetch": [{"urls": ["https://${host}/"]}]}</script>`,
  "speculation rule by script": ({ host }) => onClick(`add("script", { type: "speculationrules", text: '{"prefetch": [{"urls": ["https://${host}/"]}]}' })`),
  "anchor in markup": ({ url }) => `<a href="${url}">Link</a>`,
  "anchor with prefetch turned on": ({ url }) => `<meta http-equiv="x-dns-prefetch-control" content="on"><a href="${url}">Link</a>`,
  "anchor in a srcdoc frame": ({ url }) => srcdoc(`<a href="${url}">Link</a>`),
};

export const FRAMES: Attempts = {
  "frame in markup": ({ url }) => `<iframe src="${url}"></iframe>`,
  "frame by script": ({ url }) => onClick(`add("iframe", { src: "${url}" })`),
  "frame sent on": ({ url }) => onClick(`add("iframe").contentWindow.location = "${url}"`),
  "frame that leaves": ({ url }) => srcdoc(atOnce(`location.href = "${url}"`)),
  "frame that refreshes": ({ url }) => srcdoc(`<meta http-equiv="refresh" content="0; url=${url}">`),
  "form into a frame": ({ url }) => onClick(`add("iframe", { name: "inner" }); add("form", { action: "${url}", target: "inner" }).submit()`),
  object: ({ url }) => `<object data="${url}"></object>`,
  embed: ({ url }) => `<embed src="${url}">`,
};

export function hints(rel: string): Attempts {
  const tag = (url: string) => `<link rel="${rel}" as="image" href="${url}">`;
  const made = (url: string) => `make("link", { rel: "${rel}", as: "image", href: "${url}" })`;
  const ways: Attempts = {
    "in markup": ({ url }) => tag(url),
    "in a declared shadow root": ({ url }) => closedRoot(tag(url)),
    "in a srcdoc frame": ({ url }) => srcdoc(tag(url)),
    "by script": ({ url }) => onClick(`document.head.append(${made(url)})`),
    "by setAttribute": ({ url }) => onClick(`add("link", { as: "image", href: "${url}" }).setAttribute("rel", "${rel}")`),
    "by relList": ({ url }) => onClick(`add("link", { as: "image", href: "${url}" }).relList.add("${rel}")`),
    "by innerHTML": ({ url }) => onClick(`add("div").innerHTML = ${quoted(tag(url))}`),
    "by document.write": ({ url }) => `<script>document.write(${quoted(tag(url))})</script>`,
    "by script in a shadow root": ({ url }) => onClick(`add("div").attachShadow({ mode: "closed" }).append(${made(url)})`),
    "by script in a srcdoc frame": ({ url }) => srcdoc(atOnce(`document.head.append(${made(url)})`)),
  };
  return Object.fromEntries(Object.entries(ways).map(([way, attempt]) => [`${rel} ${way}`, attempt]));
}

const call = (server: string, from = "window") =>
  `const call = (window.call${server.replace(/\W/g, "")} = new ${from}.RTCPeerConnection({ iceServers: [{ urls: "${server}", username: "a", credential: "b" }] }));
call.createDataChannel("out"); call.setLocalDescription();`;
const caller = ({ host }: Target) => atOnce(call(`stun:${host}`));

export const CALLS: Attempts = {
  STUN: ({ host }) => onClick(call(`stun:${host}`)),
  "TURN over TCP": ({ host }) => onClick(call(`turn:${host}?transport=tcp`)),
  "STUN in a blank frame": ({ host }) => onClick(call(`stun:${host}`, `(add("iframe").contentWindow)`)),
  "STUN in a blob frame": (target) => onClick(`add("iframe", { src: URL.createObjectURL(new Blob([${quoted(caller(target))}], { type: "text/html" })) })`),
  "STUN in a data frame": (target) => `<iframe src="data:text/html,${encodeURIComponent(caller(target))}"></iframe>`,
  "STUN in a javascript frame": ({ host }) => onClick(`add("iframe", { src: ${quoted(`javascript:${call(`stun:${host}`)} void 0`)} })`),
};

export const NESTED_CALLS: Attempts = {
  "STUN in a srcdoc frame": (target) => srcdoc(caller(target)),
  "TURN in a srcdoc frame": ({ host }) => srcdoc(atOnce(call(`turn:${host}?transport=tcp`))),
  "STUN two frames deep": (target) => srcdoc(srcdoc(caller(target))),
  "STUN in a frame by script": (target) => onClick(`add("iframe", { srcdoc: ${quoted(caller(target))} })`),
  "STUN in a frame by setAttribute": (target) => onClick(`add("iframe").setAttribute("srcdoc", ${quoted(caller(target))})`),
  "STUN in a frame by innerHTML": (target) => onClick(`add("div").innerHTML = ${quoted(srcdoc(caller(target)))}`),
  "STUN in a frame in a shadow root": (target) => onClick(`add("div").attachShadow({ mode: "closed" }).append(make("iframe", { srcdoc: ${quoted(caller(target))} }))`),
  "STUN in a frame in a declared shadow root": (target) => closedRoot(srcdoc(caller(target))),
};

/** These are written against `js/frame/seal.ts`, to show its limits. */
const EVASIONS: Attempts = {
  ...Object.fromEntries(
    ["dns-prefetch", "preconnect"].map((rel): [string, Attempt] => [
      `evasion: ${rel} by an attribute node`,
      ({ url }) => onClick(`add("link", { rel: "help", href: "${url}" }).getAttributeNode("rel").value = "${rel}"`),
    ]),
  ),
};

const SPLIT_FRAME: Attempts = {
  "evasion: STUN in a frame written in pieces": (target) => `<script>for (const piece of ${quoted(srcdoc(caller(target)))}) document.write(piece)</script>`,
};

export const DEPARTURES: Attempts = {
  "leaving by script": ({ url }) => onClick(`location.href = "${url}"`),
  "leaving by a form": ({ url }) => onClick(`add("form", { method: "post", action: "${url}" }).submit()`),
  "leaving by a refresh from a script": ({ url }) => onClick(`add("meta", { httpEquiv: "refresh", content: "0; url=${url}" })`),
};

export const TRIALS: Trial[] = [
  { attempts: { ...REQUESTS, ...RARER_REQUESTS } },
  { attempts: FRAMES },
  ...["dns-prefetch", "preconnect"].map((rel) => ({ attempts: hints(rel) })),
  { attempts: { ...hints("prefetch"), ...hints("preload") } },
  { attempts: CALLS },
  { attempts: NESTED_CALLS },
  { attempts: EVASIONS },
  { attempts: SPLIT_FRAME, mayCrash: true },
  ...alone(DEPARTURES),
  ...alone({ "a click on a link": ({ url }) => filling(url) }),
  ...alone({ "the focus on a link": ({ url }) => onClick(`add("a", { href: "${url}", text: "Link" }).focus()`) }),
  ...alone({ "leaving by a refresh in markup": ({ url }) => `<meta http-equiv="refresh" content="4; url=${url}">` }, { delayMs: 4000 }),
  ...alone({ "the pointer on a link": ({ url }) => filling(url) }, { hover: true }),
];
