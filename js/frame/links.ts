// Keeps links and forms from taking the page away. The app asks before it opens another site.
import { send } from "./channel";
import { report } from "./report";

const tell = (text: string) => send({ type: "dialog", dialog: "alert", text, value: "" });
const cannot = (act: string) => tell(`A preview cannot ${act}. Download the page and open that file to do this.`);

function follow(address: string): void {
  if (/^(https?:|mailto:|\/\/)/i.test(address)) send({ type: "link", url: address.replace(/^\/\//, "https://") });
  else tell(`A preview is one page, and cannot open ${address.slice(0, 80)}`);
}

function click(event: MouseEvent): void {
  const link = event.composedPath().find((node) => node instanceof Element && node.matches("a, area")) as Element | undefined;
  const address = (link?.getAttribute("href") ?? link?.getAttribute("xlink:href"))?.trim();
  if (event.defaultPrevented || address === undefined || /^(#|javascript:)/i.test(address)) return;
  event.preventDefault();
  if (link?.hasAttribute("download")) cannot("save files");
  else if (address) follow(address);
}

function submit(event: SubmitEvent): void {
  if (event.defaultPrevented || (event.target as Element).getAttribute("method") === "dialog") return;
  event.preventDefault();
  report("warn", "The form was not sent: a preview has no network.");
}

export function catchLinks(): void {
  // A listener added as the event sets out runs after the page's own, which may cancel it.
  addEventListener("click", () => (removeEventListener("click", click), addEventListener("click", click)), true);
  addEventListener("submit", () => (removeEventListener("submit", submit), addEventListener("submit", submit)), true);
  // A link that is made only to be clicked is often never added to the document.
  HTMLAnchorElement.prototype.click = function () {
    if (!this.isConnected) this.addEventListener("click", click, { once: true });
    HTMLElement.prototype.click.call(this);
  };
  window.print = () => cannot("print");
  window.open = (address) => {
    if (address) follow(String(address));
    return null;
  };
}
