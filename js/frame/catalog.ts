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
  /** The last parts of the paths within it that we have, where we lack others. */
  parts?: string[];
  /** A path within it means its member of that name, as in `lodash/debounce`. */
  byMember?: boolean;
}

const CONTROLS = ["DragControls", "FlyControls", "OrbitControls", "PointerLockControls", "TrackballControls"];
const KIT = `accordion alert alert-dialog avatar badge button card checkbox collapsible dialog dropdown-menu input label popover progress
  radio-group scroll-area select separator sheet skeleton slider switch table tabs textarea toggle toggle-group tooltip`.split(/\s+/);
const NEXT = ["link", "image", "head", "script", "dynamic", "router", "navigation", "google"];
/** From this revision on, three.js lights and colours a scene as it does today. */
const MODERN_THREE = 152;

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
  "@/components/ui": { label: "shadcn/ui", from: "radix-ui", scripts: ["react.js", "kit.js"], global: "tandemKit", parts: KIT },
  "@/components/ui/chart": { label: "shadcn/ui", from: "recharts", scripts: ["react.js", "recharts.js", "kit.js", "kit-chart.js"], global: "tandemKitChart" },
  next: { label: "Next.js", from: "react", scripts: ["react.js", "next.js"], global: "tandemNext", parts: NEXT, byMember: true },
  "framer-motion": { label: "Motion", from: "motion", scripts: ["react.js", "motion-react.js"], global: "MotionReact" },
  motion: { label: "Motion", from: "motion", scripts: ["motion.js"], global: "Motion" },
  "react-router-dom": { label: "React Router", from: "react-router-dom", scripts: ["react.js", "router.js"], global: "ReactRouterDOM" },
  three: { label: "three.js", from: "three", scripts: ["three.js"], global: "THREE", parts: CONTROLS },
  "three-r128": { label: "three.js", from: "three-r128", scripts: ["three-r128.js"], global: "THREE", parts: CONTROLS },
  papaparse: { label: "Papa Parse", from: "papaparse", scripts: ["papaparse.js"], global: "Papa" },
  lodash: { label: "Lodash", from: "lodash", scripts: ["lodash.js"], global: "_", byMember: true },
  "date-fns": { label: "date-fns", from: "date-fns", scripts: ["date-fns.js"], global: "dateFns", byMember: true },
  mathjs: { label: "math.js", from: "mathjs", scripts: ["mathjs.js"], global: "math" },
  axios: { label: "Axios", from: "axios", scripts: ["small.js"], global: "axios" },
  uuid: { label: "uuid", from: "uuid", scripts: ["small.js"], global: "uuid" },
  clsx: { label: "clsx", from: "clsx", scripts: ["small.js"], global: "tandemClasses" },
} satisfies Record<string, Library>;

const BY_NAME = new Map<string, Library>([
  ...Object.entries(LIBRARIES),
  ["@tailwindcss/browser", LIBRARIES.tailwindcss],
  ["tailwindcss-browser", LIBRARIES.tailwindcss],
  ["twitter-bootstrap", LIBRARIES.bootstrap],
  ["lodash.js", LIBRARIES.lodash],
  ["lodash-es", LIBRARIES.lodash],
  ...["classnames", "tailwind-merge", "class-variance-authority"].map((name) => [name, LIBRARIES.clsx] as const),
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
  String.raw`^(?<name>three)js\.org/`,
].map((pattern) => new RegExp(pattern, "i"));

export interface Wanted {
  /** The package, or failing that the address. */
  name: string;
  library?: Library;
  /** The last part of a path within it. */
  part?: string;
  builtIn?: boolean;
  /** Set when the page asks for a major version other than ours. */
  mismatch?: string;
}

function three(path: string, version: string): Wanted {
  const revision = Number(/^(?:r|\D*0\.)(\d+)/.exec(version)?.[1] ?? MODERN_THREE);
  const isOld = revision < MODERN_THREE || /\/three(\.min)?\.js$|\/examples\/js\//.test(path);
  const part = /\/(?:examples|addons)\/.*?(\w+)(?:\.min)?(?:\.js)?$/.exec(path)?.[1];
  return part && !CONTROLS.includes(part) ? { name: `three.js's ${part}` } : { name: "three", library: LIBRARIES[isOld ? "three-r128" : "three"] };
}

/** `path` is what follows the package's name and version. */
function find(name: string, version = "", path = ""): Wanted {
  if (/^three(\.js)?$/i.test(name)) return three(path, version);
  if (name === "motion" && path.startsWith("/react")) return find("framer-motion");
  const library = BY_NAME.get(name.toLowerCase().replace(/^chart$/, "chart.js"));
  if (!library) return { name, builtIn: BUILT_IN.has(name) };
  const part = (library.parts ?? library.byMember) ? /([\w-]+)(?:\.js)?$/.exec(path)?.[1] : undefined;
  if (library.parts && part && !library.parts.includes(part)) return { name: name + path };
  const [asked, ours] = [version, dependencies[library.from]].map((text) => /\d+/.exec(text)?.[0]);
  const differs = asked !== undefined && asked !== ours;
  return { name, library, part, mismatch: differs ? `This asks for ${library.label} ${asked}, and runs with ${library.label} ${ours}.` : undefined };
}

export function byAddress(url: string): Wanted {
  const address = url.trim().replace(/^(https?:)?\/\//i, "");
  const found = ADDRESSES.map((pattern) => pattern.exec(address)).find(Boolean);
  const { name, version } = found?.groups ?? {};
  return found && name ? find(name, version, `/${address.slice(found[0].length)}`.replace(/\?.*/, "")) : { name: address };
}

export function byImport(specifier: string): Wanted {
  if (/^(https?:)?\/\//i.test(specifier)) return byAddress(specifier);
  const [, inKit] = /\/ui(\/[\w-]+|)$/.exec(specifier.replace(/^[@~]\/lib\/utils$/, "@/components/ui")) ?? [];
  const found = new RegExp(`^(?!\\.)${PACKAGE}`).exec(specifier);
  const { name, version } = found?.groups ?? {};
  const ofKit = inKit === "/chart" ? find("@/components/ui/chart") : find("@/components/ui", "", inKit);
  const wanted = inKit !== undefined && /^[@~.]+\//.test(specifier) ? ofKit : found && name ? find(name, version, specifier.slice(found[0].length)) : undefined;
  return wanted?.library ? wanted : { name: specifier };
}

export function isWebFont(url: string): boolean {
  return /\/\/(fonts\.(googleapis|gstatic|cdnfonts)\.com|fonts\.bunny\.net|use\.typekit\.net|rsms\.me)\/(?!icon)|@fontsource/.test(url);
}
