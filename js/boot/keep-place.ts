// A text in the panel gets new elements with each version. Its reader stays where they were.
export function keepPlace(panel: Element): void {
  const text = () => panel.querySelector(".reading");
  const blocks = () => [...panel.querySelectorAll<HTMLElement>(".reading > .prose > *")];
  const numbers = () => [...panel.querySelectorAll<HTMLElement>(".live-number")];
  const [top, focused] = [text()?.scrollTop, numbers().findIndex((number) => number === document.activeElement)];
  // A reader at the very top stays there, and sees what has been added.
  const seen = top ? inSight(blocks(), text()!) : [];
  requestAnimationFrame(() => {
    text()?.scrollTo({ top, behavior: "instant" });
    text()?.scrollBy({ top: shiftOf(seen, blocks()), behavior: "instant" });
    numbers()[focused]?.focus({ preventScroll: true });
  });
}

const NEAR = 100;

interface Seen {
  words: string | null;
  y: number;
}

function inSight(blocks: Element[], scroller: Element): Seen[] {
  const frame = scroller.getBoundingClientRect();
  return blocks.flatMap((block) => {
    const { top, bottom } = block.getBoundingClientRect();
    return bottom > frame.top && top < frame.bottom ? { words: block.textContent, y: top } : [];
  });
}

/** How far the first of the seen blocks has moved that can be told by its words. */
function shiftOf(seen: Seen[], blocks: HTMLElement[]): number {
  for (const { words, y } of seen) {
    const [same, another] = blocks.filter((block) => block.textContent === words);
    if (!same || another) continue;
    // Blocks that have not been in view have a guessed height, which would change once they are.
    const nth = blocks.indexOf(same);
    for (const near of blocks.slice(Math.max(0, nth - NEAR), nth + NEAR)) near.style.contentVisibility = "visible";
    return same.getBoundingClientRect().top - y;
  }
  return 0;
}
