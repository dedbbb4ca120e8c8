// The app's theme, which a frame cannot see.

const system = matchMedia("(prefers-color-scheme: dark)");

export function isDark(): boolean {
  const chosen = document.documentElement.dataset.theme;
  return chosen ? chosen === "dark" : system.matches;
}

export function onThemeChange(changed: () => void, signal: AbortSignal): void {
  const observer = new MutationObserver(changed);
  observer.observe(document.documentElement, { attributeFilter: ["data-theme"] });
  signal.addEventListener("abort", () => observer.disconnect());
  // Printing turns the system's scheme light, and a frame that started again then would print empty.
  system.addEventListener("change", () => document.documentElement.dataset.theme || matchMedia("print").matches || changed(), { signal });
}
