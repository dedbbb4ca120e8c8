// Any value as a line of text for the console.

const ITEMS = 30;
const DEPTH = 3;

/** React's production build gives only a number. These are the ones that generated code runs into. */
const REACT_ERRORS: Record<string, string> = {
  31: "An object was rendered as a React child.",
  130: "A component is undefined. Check the names that are imported and exported.",
  185: "State is set in an endless chain of updates.",
  200: "The element to render into does not exist.",
  299: "The element to render into does not exist.",
  300: "A hook was skipped, probably by an early return.",
  301: "Too many renders: state is set while rendering.",
  310: "More hooks ran than in the previous render.",
  321: "A hook was called outside a function component.",
};

export function describe(value: unknown, depth = 0): string {
  if (typeof value === "string") return depth ? JSON.stringify(value) : value;
  if (typeof value === "function") return `function ${value.name}`;
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Error) {
    const explained = REACT_ERRORS[/^Minified React error #(\d+)/.exec(value.message)?.[1] ?? ""];
    return `${value.name}: ${explained ?? value.message}`;
  }
  if (value instanceof Element) return `<${value.localName}>`;
  if (value instanceof Date || value instanceof RegExp) return String(value);
  if (depth >= DEPTH) return "…";

  const list = Array.isArray(value) || value instanceof Set || value instanceof Map;
  const all: unknown[] = list ? [...value] : Object.keys(value);
  // By descriptor, so that logging runs no getter.
  const field = (key: string) => `${key}: ${describe(Object.getOwnPropertyDescriptor(value, key)?.value, depth + 1)}`;
  const shown = all.slice(0, ITEMS).map((item) => (list ? describe(item, depth + 1) : field(item as string)));
  const text = shown.concat(all.length > ITEMS ? "…" : []).join(", ");
  return list ? `[${text}]` : `{${text}}`;
}

/** The arguments of `console.log`, with its `%s` and `%c` filled in. */
export function describeLog([...values]: unknown[]): string {
  const fill = (mark: string) => {
    if (!values.length) return mark;
    const value = values.shift();
    return mark === "%c" ? "" : describe(value);
  };
  const first = typeof values[0] === "string" ? [(values.shift() as string).replace(/%[sdifoOc]/g, fill)] : [];
  return [...first, ...values.map((value) => describe(value))].join(" ");
}
