// A text in the panel gets new elements with each version. Its reader stays where they were.
export function keepPlace(panel: Element): void {
  const text = () => panel.querySelector(".reading");
  const numbers = () => [...panel.querySelectorAll<HTMLElement>(".live-number")];
  const [top, focused] = [text()?.scrollTop, numbers().findIndex((number) => number === document.activeElement)];
  requestAnimationFrame(() => {
    text()?.scrollTo({ top, behavior: "instant" });
    numbers()[focused]?.focus({ preventScroll: true });
  });
}
