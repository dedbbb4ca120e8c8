// Keeps links and forms from taking the page away. The app asks before it opens another site.
import { send } from "./channel";
import { save } from "./handing-out";
import { asFramesOwn } from "./pausing/own";
import { report } from "./report";

const tell = (text: string) => send({ type: "dialog", dialog: "alert", text, value: "" });

function follow(address: string): void {
  if (/^(https?:|mailto:|\/\/)/i.test(address)) send({ type: "link", url: address.replace(/^\/\//, "https://") });
  else tell(`A preview is one page, and cannot open ${address.slice(0, 80)}`);
}

export function followLink(event: MouseEvent): void {
  const link = event.composedPath().find((node) => node instanceof Element && node.matches("a, area")) as Element | undefined;
  const address = (link?.getAttribute("href") ?? link?.getAttribute("xlink:href"))?.trim();
  if (event.defaultPrevented || address === undefined || /^(#|javascript:)/i.test(address)) return;
  event.preventDefault();
  const isSaved = link?.hasAttribute("download") && save(address, link.getAttribute("download") ?? "");
  if (address && !isSaved) follow(address);
}

export const refuseForm = (): void => report("warn", "The form was not sent: a preview has no network.");

function submit(event: SubmitEvent): void {
  if (event.defaultPrevented || (event.target as Element).getAttribute("method") === "dialog") return;
  event.preventDefault();
  refuseForm();
}

/** A listener added as the event sets out runs after the page's own, which may cancel it. */
function listenLast<Type extends "click" | "submit">(type: Type, listener: (event: WindowEventMap[Type]) => void): void {
  const moveToEnd = () => {
    removeEventListener(type, listener);
    addEventListener(type, listener);
  };
  addEventListener(type, () => asFramesOwn(moveToEnd), true);
}

export function catchLinks(): void {
  listenLast("click", followLink);
  listenLast("submit", submit);
  // A link that is made only to be clicked is often never added to the document.
  HTMLAnchorElement.prototype.click = function () {
    if (!this.isConnected) asFramesOwn(() => this.addEventListener("click", followLink, { once: true }));
    HTMLElement.prototype.click.call(this);
  };
  window.print = () => tell("A preview cannot print. Download the page and open that file to do this.");
  window.open = (address) => {
    if (address) follow(String(address));
    return null;
  };
}
