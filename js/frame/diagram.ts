// Draws Mermaid source in the app's theme, or reports where it is broken.
import type { Mermaid } from "mermaid";
import type { Libraries } from "./libraries";
import { mended } from "./mend-diagram";
import type { Job } from "./protocol";
import { report } from "./report";

export const paperFor = (dark?: boolean): string => (dark ? "#1a1b20" : "#fff");

/** Mermaid counts lines after it has dropped front matter, comments and leading blank lines. */
function sourceLine(source: string, counted: number): number {
  const lines = source.trimEnd().replace(/^\s*---\n.*?\n---/s, (matter) => matter.replace(/./g, "")).split("\n");
  const isComment = (line: string) => /^\s*%%/.test(line);
  const first = lines.findIndex((line) => line.trim() && !isComment(line));
  const kept = lines.flatMap((line, index) => (index < first || isComment(line) ? [] : [index + 1]));
  return kept[counted - 1] ?? lines.length;
}

/** A frame that is hidden has no layout, and Mermaid measures its labels. */
async function shown(): Promise<void> {
  while (!innerWidth) await new Promise((resume) => addEventListener("resize", resume, { once: true }));
}

export async function drawDiagram(stage: HTMLElement, { source, dark }: Job, libraries: Libraries): Promise<boolean> {
  const mermaid = (await libraries.import("mermaid")) as Mermaid;
  await shown();
  mermaid.initialize({
    startOnLoad: false,
    suppressErrorRendering: true,
    theme: dark ? "dark" : "default",
    fontFamily: "system-ui, sans-serif",
    // Labels in plain SVG show in any program that opens the download.
    htmlLabels: false,
    // Otherwise an arrow shows through its own label.
    themeCSS: `.edgeLabel rect { opacity: 1; fill: ${paperFor(dark)}; }`,
  });
  try {
    const parses = (text: string) => mermaid.parse(text, { suppressErrors: true });
    const isMended = !(await parses(source)) && (await parses(mended(source)));
    stage.innerHTML = (await mermaid.render("diagram", isMended ? mended(source) : source)).svg;
    return true;
  } catch (thrown) {
    const message = thrown instanceof Error ? thrown.message : String(thrown);
    const [place = "", counted] = / on line (\d+)/.exec(message) ?? [];
    report("error", message.replace(place, ""), counted ? sourceLine(source, Number(counted)) : null);
    return false;
  }
}
