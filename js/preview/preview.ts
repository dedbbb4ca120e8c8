// What is inside a `<tandem-preview>`. It is loaded when the first one appears.
import { InlineDiagram } from "./inline";
import { Panel } from "./panel";

export interface Preview {
  /** Called when the element's attributes have changed. */
  update(): void;
  dispose(): void;
}

export function mount(element: HTMLElement): Preview {
  return element.getAttribute("mode") === "inline" ? new InlineDiagram(element) : new Panel(element);
}
