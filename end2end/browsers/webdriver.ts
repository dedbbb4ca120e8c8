// The WebDriver commands that the tests use. Playwright drives only its own builds of Firefox and WebKit.

/** By Firefox's name for each, with its route in the standard. */
export const ROUTES = {
  Navigate: "url",
  Refresh: "refresh",
  SetWindowRect: "window/rect",
  SwitchToFrame: "frame",
  ExecuteScript: "execute/sync",
  ElementClick: "element/:id/click",
  PerformActions: "actions",
};

export type Send = (command: keyof typeof ROUTES, parameters: Record<string, unknown>) => Promise<unknown>;

/** The key under which an element's id travels. */
export const ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

export type Handle = Record<typeof ELEMENT, string>;

export const KEYS = { tab: "\uE004", enter: "\uE007", end: "\uE010", right: "\uE014" };
