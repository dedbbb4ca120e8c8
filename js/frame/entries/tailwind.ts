// Tailwind, which builds the classes that it finds in the page, and takes a `tailwind.config`.
import "@tailwindcss/browser";
import { type Config, stylesheet } from "../tailwind-3";

const style = document.createElement("style");
style.setAttribute("type", "text/tailwindcss");
let config: Config = {};

const tailwind = {
  get config() {
    return config;
  },
  set config(next: Config) {
    config = next;
    style.textContent = stylesheet(config);
  },
};

tailwind.config = config;
document.head.prepend(style);
Object.assign(window, { tailwind });
