// Lets a page written for Tailwind 3, as most are, look right under Tailwind 4.
import BASE from "./tailwind-3.css" with { type: "text" };

const VARIABLES: Record<string, string> = {
  colors: "color",
  fontFamily: "font",
  fontSize: "text",
  spacing: "spacing",
  screens: "breakpoint",
  borderRadius: "radius",
  boxShadow: "shadow",
  animation: "animate",
  backgroundImage: "background-image",
  maxWidth: "container",
};

type Tree = string | number | Tree[] | { [key: string]: Tree };
type Theme = Record<string, Tree>;

export interface Config {
  darkMode?: string | string[];
  theme?: Theme & { extend?: Theme };
}

function variables(name: string, value: Tree): string[] {
  if (Array.isArray(value)) return name.startsWith("font-") ? [`--${name}: ${value.filter((font) => typeof font === "string").join()};`] : variables(name, value[0] ?? "");
  if (typeof value !== "object") return [`--${name}: ${value};`];
  return Object.entries(value).flatMap(([key, inner]) => variables(key === "DEFAULT" ? name : `${name}-${key.replace(".", "_")}`, inner));
}

function rules(tree: Tree): string {
  const rule = ([key, value]: [string, Tree]) =>
    typeof value === "object" ? `${key} { ${rules(value)} }` : `${key.replace(/[A-Z]/g, "-$&").toLowerCase()}: ${value};`;
  return Object.entries(tree).map(rule).join(" ");
}

/** The stylesheet that says what `tailwind.config` says. */
export function stylesheet({ darkMode, theme }: Config): string {
  const settings = [theme, theme?.extend].flatMap((part) => Object.entries(part ?? {}));
  const declared = settings.flatMap(([key, value]) => (VARIABLES[key] ? variables(VARIABLES[key], value) : []));
  const keyframes = settings.flatMap(([key, value]) => (key === "keyframes" ? Object.entries(value) : []));
  return [
    BASE,
    /class|selector/.test(String(darkMode)) ? "@custom-variant dark (&:where(.dark, .dark *));" : "",
    `@theme { ${declared.join(" ")} }`,
    ...keyframes.map(([name, steps]: [string, Tree]) => `@keyframes ${name} { ${rules(steps)} }`),
  ].join("\n");
}
