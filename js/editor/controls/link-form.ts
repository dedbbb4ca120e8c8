// The small field that asks for a link's address.
import type { EditorView } from "@codemirror/view";
import { ExternalLink, Unlink } from "lucide";
import { element, isComposing } from "../../preview/dom";
import { openLink, OPENS } from "../drawn/links";
import { format } from "../format-command";
import { addressAt, removeLink, setLink } from "../format-link";
import { button, iconButton } from "./elements";

export function linkForm(view: EditorView, close: () => void): HTMLFormElement {
  const address = addressAt(view.state);
  // An address is often longer than a line. The rows are for a browser that cannot fit a field to its text.
  const field = Object.assign(element("textarea", ""), {
    rows: 3,
    enterKeyHint: "done",
    ariaLabel: "Link address",
    placeholder: "Paste or type an address",
    inputMode: "url",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: false,
    value: address ?? "",
  });
  function apply(typed: string): void {
    close();
    if (typed !== address) format((state) => (typed ? setLink(state, typed) : removeLink(state)))(view);
  }
  const actions = element("div", "", button({ class: "button small primary" }, () => form.requestSubmit(), "Apply"));
  const form: HTMLFormElement = Object.assign(element("form", "format-bar link-form", field, actions), { ariaLabel: "Link" });
  if (address && OPENS.test(address)) actions.append(iconButton("Open link", ExternalLink, () => openLink(address)));
  if (address !== null) actions.append(iconButton("Remove link", Unlink, () => apply("")));
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || isComposing(event)) return;
    event.preventDefault();
    form.requestSubmit();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    apply(field.value.replaceAll("\n", "").trim());
  };
  return form;
}
