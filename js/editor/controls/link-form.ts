// The small field that asks for a link's address.
import type { EditorView } from "@codemirror/view";
import { Unlink } from "lucide";
import { format } from "../format-command";
import { addressAt, removeLink, setLink } from "../format-link";
import { button, element, iconButton } from "./elements";

export function linkForm(view: EditorView, close: () => void): HTMLFormElement {
  const address = addressAt(view.state);
  const field = element("input", {
    "aria-label": "Link address",
    placeholder: "Paste or type an address",
    inputmode: "url",
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
    value: address ?? "",
  });
  function apply(typed: string): void {
    close();
    if (typed !== address) format((state) => (typed ? setLink(state, typed) : removeLink(state)))(view);
  }
  const form = element("form", { class: "format-bar", "aria-label": "Link" }, field);
  form.append(button({ class: "button small primary" }, () => form.requestSubmit(), "Apply"));
  if (address !== null) form.append(iconButton("Remove link", Unlink, () => apply("")));
  form.onsubmit = (event) => {
    event.preventDefault();
    apply(field.value.trim());
  };
  return form;
}
