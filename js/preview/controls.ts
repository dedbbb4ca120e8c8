// The controls that only some kinds of preview have.
import { Maximize, ZoomIn, ZoomOut } from "lucide";
import type { Format, Zoom } from "../frame/protocol";
import { button, described, element, iconButton } from "./dom";

/** The stylesheet gives the frame each device's real width, and scales it down to fit. */
export function deviceTabs(stage: HTMLElement): HTMLElement {
  const tabs = ["Phone", "Tablet", "Desktop"].map((device) => button("", () => choose(device), device));
  function choose(device: string): void {
    stage.dataset.device = device;
    for (const tab of tabs) tab.ariaPressed = String(tab.textContent === device);
  }
  stage.classList.add("device-stage");
  choose("Desktop");
  return described(element("div", "segmented", ...tabs), "group", "Width");
}

export function zoomButtons(zoom: (zoom: Zoom) => void): HTMLElement {
  const buttons = [iconButton(ZoomOut, "Zoom out", () => zoom("out")), iconButton(ZoomIn, "Zoom in", () => zoom("in")), iconButton(Maximize, "Fit", () => zoom("fit"))];
  return described(element("div", "preview-zoom", ...buttons), "group", "Zoom");
}

export function exportButtons(save: (format: Format) => void): HTMLButtonElement[] {
  return (["svg", "png"] as const).map((format) => {
    const label = `Download ${format.toUpperCase()}`;
    return Object.assign(button("preview-format", () => save(format), format.toUpperCase()), { ariaLabel: label, title: label });
  });
}
