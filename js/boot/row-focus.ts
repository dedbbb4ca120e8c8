// When the focused row of a list is deleted or drawn again, focus goes to the row that takes its place.

const CONTROL = "a[href], button:enabled, input:enabled";

export function keepFocusInLists(): void {
  let removal: MutationObserver | undefined;
  addEventListener("focusin", ({ target }) => {
    removal?.disconnect();
    const row = target instanceof Element && target.closest("li");
    const area = row && row.closest("section, dialog, main");
    if (!area) return;
    const place = [...area.querySelectorAll("li")].indexOf(row);
    removal = new MutationObserver(() => {
      if (row.isConnected) return;
      removal?.disconnect();
      // A frame later, so that the page's own choice comes first.
      requestAnimationFrame(() => {
        if (document.activeElement !== document.body) return;
        const rows = [...area.querySelectorAll("li")];
        const next = (rows[place] ?? rows.at(-1))?.querySelector<HTMLElement>(CONTROL) ?? area.querySelector<HTMLElement>(CONTROL);
        next?.focus({ preventScroll: true });
      });
    });
    removal.observe(area, { childList: true, subtree: true });
  });
}
