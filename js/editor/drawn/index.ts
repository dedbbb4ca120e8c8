// Markdown drawn in place, so that it reads like the finished page.
import type { Extension } from "@codemirror/state";
import { embeds } from "../embeds";
import { markdownBlocks } from "../markdown-blocks";

export const drawn: Extension = [markdownBlocks, embeds];
