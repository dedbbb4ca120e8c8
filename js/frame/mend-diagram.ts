// Mends the slips that models make in Mermaid. Only a source that does not parse is given to it, and every line stays a line.

const SHAPES = [["([", "])"], ["[[", "]]"], ["[(", ")]"], ["((", "))"], ["{{", "}}"], ["[", "]"], ["(", ")"], ["{", "}"]] as const;
/** What can follow a node. */
const AFTER_NODE = /^\s*($|;|&|:::|%%|[<ox]?(--|==|-\.|~~~))/;
const NOT_NODES = /^\s*(%%|classDef|class|style|linkStyle|click|direction)\b/;

const quoted = (label: string) => (/^\s*"[^"]*"\s*$/.test(label) ? label : `"${label.trim().replace(/^"(.*)"$/, "$1").replace(/"([^"]*)"/g, "“$1”").replaceAll('"', "”")}"`);

/** A label ends at the first closing mark that something fitting follows. */
function withQuotedLabels(line: string): string {
  const start = /(?<=[\p{L}\p{N}_])[[({]|(?<=[->=.]\s*)\|/u.exec(line);
  if (!start) return line;
  const rest = line.slice(start.index);
  for (const [opens, closes] of start[0] === "|" ? [["|", "|"] as const] : SHAPES.filter(([opens]) => rest.startsWith(opens))) {
    for (let end = rest.indexOf(closes, opens.length); end >= 0; end = rest.indexOf(closes, end + 1)) {
      const [label, after] = [rest.slice(opens.length, end), rest.slice(end + closes.length)];
      if (opens !== "|" && !AFTER_NODE.test(after)) continue;
      const isSlanted = opens === "[" && /^[/\\].*[/\\]$/.test(label);
      const inner = isSlanted ? label[0] + quoted(label.slice(1, -1)) + label.slice(-1) : quoted(label);
      return line.slice(0, start.index) + opens + inner + closes + withQuotedLabels(opens === "|" ? after.replace(/^>/, "") : after);
    }
  }
  return line;
}

function mendedFlow(line: string): string {
  if (NOT_NODES.test(line) || /^\s*(end\s*;?\s*$|(flowchart|graph)\b)/.test(line)) return line.replace(/\s%%.*/, "");
  const [, opening, title] = /^(\s*subgraph\s+)([^["]+)$/.exec(line) ?? [];
  if (opening && title) return /[^\p{L}\p{N}_\s-]/u.test(title) ? opening + quoted(title) : line;
  const outsideQuotes = (part: string, nth: number) =>
    nth % 2 ? part : part.replace(/\s(%%|\/\/).*/, "").replace(/(?<![-.=<])->|[–—]>|→/g, "-->").replace(/(?<![\w-])end(?!\w)([[({]?)/g, (_, shape: string) => `end_${shape || "[end]"}`);
  return withQuotedLabels(line.replace(/(?<=[\])}]\s*)((?<![-.=<])->|[–—]>|→)/g, "-->")).split(/("[^"]*")/).map(outsideQuotes).join("");
}

export function mended(source: string): string {
  const text = source.replace(/^\s*(```\s*)?mermaid[ \t]*$|^```\s*$/gm, "").replace(/[“”]/g, '"');
  const each = (mend: (line: string) => string) => text.split(/\r?\n/).map(mend).join("\n");
  if (/^\s*(flowchart|graph)\b/m.test(text)) return each(mendedFlow);
  if (/^\s*sequenceDiagram/m.test(text)) return each((line) => line.replace(/(?<=:.*)(?<!#\w+);(?!\s*$)/g, "#59;"));
  if (/^\s*pie\b/m.test(text)) return each((line) => line.replace(/^(\s*)(?!title|pie)"?([^":]+?)"?\s*:\s*([\d.]+)\s*%?\s*$/, '$1"$2" : $3'));
  return text;
}
