// The editor for code. It is a file of its own, so that a chat page does not fetch these parsers.
import { cssLanguage } from "@codemirror/lang-css";
import { htmlLanguage } from "@codemirror/lang-html";
import { jsxLanguage, tsxLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import { StreamLanguage } from "@codemirror/language";
import { tags } from "@lezer/highlight";
import { c, cpp, csharp, dart, java, kotlin, scala } from "@codemirror/legacy-modes/mode/clike";
import { go } from "@codemirror/legacy-modes/mode/go";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { python } from "@codemirror/legacy-modes/mode/python";
import { ruby } from "@codemirror/legacy-modes/mode/ruby";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { standardSQL } from "@codemirror/legacy-modes/mode/sql";
import { swift } from "@codemirror/legacy-modes/mode/swift";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { yaml } from "@codemirror/legacy-modes/mode/yaml";
import type { Extension } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { type Editor, type EditorOptions, mountWith } from "./editor";
import { codeTheme } from "./theme";

// These are edited beside their preview, in half of the panel.
const wrapped = (language: Extension = []) => [language, EditorView.lineWrapping];
const streamed = { bash: shell, c, cpp, csharp, dart, go, java, json, kotlin, python, ruby, rust, scala, sql: standardSQL, swift, toml, yaml };

/** By the names in `src/domain/artifact/language.rs`. */
const languages = new Map<string | undefined, Extension>([
  ["html", wrapped(htmlLanguage)],
  ["svg", wrapped(htmlLanguage)],
  ["jsx", wrapped(jsxLanguage)],
  ["tsx", wrapped(tsxLanguage)],
  ["mermaid", wrapped()],
  ["css", cssLanguage],
  ["javascript", jsxLanguage],
  ["typescript", typescriptLanguage],
  ["xml", htmlLanguage],
  ...Object.entries(streamed).map(([name, parser]) => [name, StreamLanguage.define({ ...parser, tokenTable: { property: tags.propertyName } })] as const),
]);

export function mount(parent: HTMLElement, options: EditorOptions, nonce: string): Editor {
  return mountWith([lineNumbers(), codeTheme, languages.get(options.language) ?? []], parent, options, nonce);
}
