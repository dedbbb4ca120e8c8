// A double click on a button acts once, also where its first click puts another button in that place.

/** What people press several times in a row on purpose. */
const REPEATS = ".repeats, .takes *, .cm-panels *, [aria-pressed], [role=switch]";

export function ignoreSecondClicks(): void {
  const ignore = (event: MouseEvent) => {
    const button = event.target instanceof Element ? event.target.closest("button") : null;
    if (event.detail < 2 || !button || button.matches(REPEATS)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  addEventListener("click", ignore, true);
}
