// The libraries that Tandem serves, and which of them a URL or an import means.
import { dependencies } from "../../package.json";

export interface Library {
  label: string;
  /** Its package in package.json, which gives the version. */
  from: keyof typeof dependencies;
  /** In the order that they must run. */
  scripts: string[];
  stylesheet?: string;
  /** Where it is on `window` once they have. */
  global: string;
}

export const LIBRARIES = {
  react: { label: "React", from: "react", scripts: ["react.js"], global: "React" },
  "react-dom": { label: "React", from: "react-dom", scripts: ["react.js"], global: "ReactDOM" },
  "react-is": { label: "React", from: "react-is", scripts: ["react.js"], global: "ReactIs" },
  "prop-types": { label: "PropTypes", from: "prop-types", scripts: ["react.js"], global: "PropTypes" },
  recharts: { label: "Recharts", from: "recharts", scripts: ["react.js", "recharts.js"], global: "Recharts" },
  "lucide-react": { label: "Lucide", from: "lucide-react", scripts: ["react.js", "lucide-react.js"], global: "LucideReact" },
  lucide: { label: "Lucide", from: "lucide", scripts: ["lucide.js"], global: "lucide" },
  tailwindcss: { label: "Tailwind", from: "@tailwindcss/browser", scripts: ["tailwind.js"], global: "tailwind" },
  "chart.js": { label: "Chart.js", from: "chart.js", scripts: ["chart.js"], global: "Chart" },
  d3: { label: "D3", from: "d3", scripts: ["d3.js"], global: "d3" },
  mermaid: { label: "Mermaid", from: "mermaid", scripts: ["mermaid.js"], global: "mermaid" },
  bootstrap: { label: "Bootstrap", from: "bootstrap", scripts: ["bootstrap.js"], stylesheet: "bootstrap-styles.css", global: "bootstrap" },
} satisfies Record<string, Library>;

const BY_NAME = new Map<string, Library>([
  ...Object.entries(LIBRARIES),
  ["@tailwindcss/browser", LIBRARIES.tailwindcss],
  ["tailwindcss-browser", LIBRARIES.tailwindcss],
  ["twitter-bootstrap", LIBRARIES.bootstrap],
]);

/** What a page loads for work that the compiler, or Bootstrap's bundle, already does. */
const BUILT_IN = new Set(["@babel/standalone", "babel-standalone", "@popperjs/core", "popper.js"]);

export const COMPILER = "compiler.js";

export const FILES = new Set([COMPILER, ...[...BY_NAME.values()].flatMap(({ scripts, stylesheet }) => scripts.concat(stylesheet ?? []))]);

const PACKAGE = String.raw`(?<name>(?:@[\w.-]+/)?[\w.-]+)(?:@(?<version>[^/?]+))?`;

const ADDRESSES = [
  String.raw`^(?:cdn|fastly)\.jsdelivr\.net/npm/${PACKAGE}`,
  String.raw`^(?:unpkg\.com|esm\.sh(?:/v\d+)?|esm\.run|cdn\.skypack\.dev)/${PACKAGE}`,
  String.raw`^(?:cdnjs\.cloudflare\.com|ajax\.googleapis\.com)/ajax/libs/(?<name>[^/]+)/(?<version>[^/]+)`,
  String.raw`^\w+\.bootstrapcdn\.com/(?<name>[^/]+)/(?<version>[^/]+)`,
  String.raw`^cdn\.(?<name>tailwindcss)\.com(?:/(?<version>\d[^/?]*))?`,
  String.raw`^d3js\.org/(?<name>d3[\w-]*)(?:\.v(?<version>\d+))?`,
  String.raw`^(?:www\.)?chartjs\.org/dist/(?<version>[^/]+)/(?<name>chart)\.`,
  String.raw`^code\.jquery\.com/(?<name>jquery)`,
].map((pattern) => new RegExp(pattern, "i"));

export interface Wanted {
  /** The package, or failing that the address. */
  name: string;
  library?: Library;
  builtIn?: boolean;
  /** Set when the page asks for a major version other than ours. */
  mismatch?: string;
}

function find(name: string, version = ""): Wanted {
  const library = BY_NAME.get(name.toLowerCase().replace(/^chart$/, "chart.js"));
  if (!library) return { name, builtIn: BUILT_IN.has(name) };
  const [asked, ours] = [version, dependencies[library.from]].map((text) => /\d+/.exec(text)?.[0]);
  const differs = asked !== undefined && asked !== ours;
  return { name, library, mismatch: differs ? `This asks for ${library.label} ${asked}, and runs with ${library.label} ${ours}.` : undefined };
}

export function byAddress(url: string): Wanted {
  const address = url.trim().replace(/^(https?:)?\/\//i, "");
  const found = ADDRESSES.map((pattern) => pattern.exec(address)?.groups).find(Boolean);
  return found?.name ? find(found.name, found.version) : { name: address };
}

export function byImport(specifier: string): Wanted {
  if (/^(https?:)?\/\//i.test(specifier)) return byAddress(specifier);
  const found = new RegExp(`^(?!\\.)${PACKAGE}`).exec(specifier)?.groups;
  const wanted = found?.name ? find(found.name, found.version) : undefined;
  return wanted?.library ? wanted : { name: specifier };
}

export function isWebFont(url: string): boolean {
  return /\/\/(fonts\.(googleapis|gstatic|cdnfonts)\.com|fonts\.bunny\.net|use\.typekit\.net|rsms\.me)\/(?!icon)|@fontsource/.test(url);
}
