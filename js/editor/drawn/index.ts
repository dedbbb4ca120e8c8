// Markdown drawn in place, so that it reads like the finished page.
import type { Extension } from "@codemirror/state";
import { blocks } from "./blocks";
import { openCitations } from "./citations";
import { followCursor } from "./cursor";
import { drawings } from "./drawings";
import { figureEditing } from "./figures";
import { highlighting } from "./highlighting";
import { landmarks, parseToEnd } from "./landmarks";
import { openLinks } from "./links";
import { marginEditing } from "./margins";
import { markedLinkEditing } from "./marked-links";
import { numberEditing } from "./numbers";
import { keepPairs } from "./pairs";
import { text } from "./text";

export { dialect } from "./syntax";

export const drawn: Extension = [markedLinkEditing, landmarks, parseToEnd, drawings, followCursor, blocks, text, highlighting, figureEditing, marginEditing, keepPairs, openLinks, openCitations, numberEditing];
