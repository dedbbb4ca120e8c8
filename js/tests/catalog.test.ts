import { expect, test } from "@playwright/test";
import { loader } from "./load";

const { byAddress, byImport, isWebFont } = loader("frame/catalog")();

test("each CDN's address gives its library", () => {
  for (const [url, global] of Object.entries({
    "https://cdn.jsdelivr.net/npm/chart.js@4.4.0/dist/chart.umd.min.js": "Chart",
    "https://cdn.jsdelivr.net/npm/@tailwindcss/browser@4": "tailwind",
    " //unpkg.com/react-dom@18/umd/react-dom.development.js ": "ReactDOM",
    "https://esm.sh/v135/lucide-react?deps=react@18": "LucideReact",
    "https://cdnjs.cloudflare.com/ajax/libs/Chart.js/4.4.0/chart.min.js": "Chart",
    "https://cdnjs.cloudflare.com/ajax/libs/twitter-bootstrap/5.3.0/js/bootstrap.js": "bootstrap",
    "https://stackpath.bootstrapcdn.com/bootstrap/5.0.0/js/bootstrap.js": "bootstrap",
    "HTTP://CDN.TAILWINDCSS.COM?plugins=forms": "tailwind",
    "https://d3js.org/d3.v7.min.js": "d3",
    "https://cdnjs.cloudflare.com/ajax/libs/three.js/r128/three.min.js": "THREE",
    "https://cdnjs.cloudflare.com/ajax/libs/PapaParse/5.4.1/papaparse.min.js": "Papa",
    "https://cdnjs.cloudflare.com/ajax/libs/lodash.js/4.17.21/lodash.min.js": "_",
    "https://www.chartjs.org/dist/4.4.0/chart.js": "Chart",
  })) {
    const { library, mismatch } = byAddress(url);
    expect([library?.global, mismatch], url).toEqual([global, undefined]);
  }
});

test("an import may be a name, a path in a package, or an address", () => {
  for (const [specifier, global] of Object.entries({ react: "React", "react-dom/client": "ReactDOM", "chart.js/auto": "Chart", "https://esm.run/d3": "d3" })) {
    expect(byImport(specifier).library?.global, specifier).toBe(global);
  }
});

test("what only looks like one of the libraries is named as missing", () => {
  expect(byAddress("https://unpkg.com/react-router@6/index.js")).toEqual({ name: "react-router", builtIn: false });
  expect(byAddress("https://d3js.org/d3-sankey.v1.js")).toEqual({ name: "d3-sankey", builtIn: false });
  expect(byAddress("https://example.com/unpkg.com/react")).toEqual({ name: "example.com/unpkg.com/react" });
  for (const name of ["./react", "@/components/ui/carousel", "three/addons/loaders/GLTFLoader.js", "@mine/react", "constructor", ""]) expect(byImport(name)).toEqual({ name });
});

test("another major version is served with a notice", () => {
  expect(byAddress("https://d3js.org/d3.v3.min.js").mismatch).toMatch(/^This asks for D3 3, and runs with D3 \d+\.$/);
  expect(byImport("react@^16.8").mismatch).toContain("React 16");
  expect(byImport("react@latest").mismatch).toBeUndefined();
});

test("Babel is built in, and a font of icons is no mere web font", () => {
  expect(byAddress("https://unpkg.com/@babel/standalone/babel.min.js").builtIn).toBe(true);
  expect(isWebFont("https://fonts.googleapis.com/css2?family=Inter")).toBe(true);
  expect(isWebFont("https://fonts.googleapis.com/icon?family=Material+Icons")).toBe(false);
});
