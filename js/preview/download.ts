// Files made from a preview.
import { COMPILER } from "../frame/catalog";
import { filesOf } from "../frame/files";
import type { Job } from "../frame/protocol";
import { dataOf } from "../frame/tables";
import { element } from "./dom";
import type { Subject } from "./subject";

export function save(content: BlobPart, name: string, extension: string): void {
  const stem = name.replace(/\.(html?|[jt]sx|svg|mmd)$/i, "").replace(/[^\p{L}\p{N}_]+/gu, "-").slice(0, 80).replace(/^-|-$/g, "");
  saveAs(content, `${stem || "preview"}.${extension}`);
}

export function saveAs(content: BlobPart, download: string): void {
  // With no type that a browser would show: the URL has the app's origin.
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(element("a", ""), { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function frameFile(file: string): Promise<string> {
  const response = await fetch(new URL(`frame/${file}`, import.meta.url));
  if (!response.ok) throw new Error(`${file}: ${response.status}`);
  return response.text();
}

const forScript = (value: unknown) => JSON.stringify(value).replaceAll("<", "\\u003c");

/** A page that needs nothing of ours is its own source. Any other carries the runtime and its libraries. */
export async function singleFile(subject: Subject, used: Set<string>): Promise<string> {
  const { kind, source, name } = subject;
  if (kind !== "react" && !subject.data && filesOf(source).length === 0 && [...used].every((file) => file === COMPILER)) return source;
  const files = Object.fromEntries(await Promise.all([...used].map(async (file) => [file, await frameFile(file)] as const)));
  const job: Job = { kind, source, files, data: dataOf(subject.data) };
  return `<!doctype html>
<meta charset="utf-8">
${element("title", "", name).outerHTML}
<script type="application/json" id="tandem-job">${forScript(job)}</script>
<script>(0, eval)(${forScript(await frameFile("runtime.js"))})</script>
`;
}
