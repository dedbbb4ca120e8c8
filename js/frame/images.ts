// Placeholders for the images and videos that a preview cannot fetch.

const SHADE = "#8b93a333";
/** Dark enough for the white text that is often laid over a picture. */
const BACKDROP = "linear-gradient(135deg, #a3aab8, #7d8697)";

function placeholder(width: number, height: number): string {
  const scale = Math.min(width, height, 160) / 72;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" style="background:${SHADE}">
<g transform="translate(${width / 2} ${height / 2}) scale(${scale})" fill="none" stroke="#8b93a3" stroke-width="1.5" stroke-linejoin="round">
<rect x="-11" y="-9" width="22" height="18" rx="3"/><circle cx="5" cy="-3" r="1.75"/><path d="M-11 5l6-6 10 10"/></g></svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** Placeholder services put the size in the address: `/300x200`, `/300/200` or `/150`. */
function sizeIn(address: string): [number, number] {
  const [, width, height] = /\/([1-9]\d{1,3})(?:[x/]([1-9]\d{1,3}))?(?:[/?]|$)/.exec(address) ?? [];
  return width ? [Number(width), Number(height ?? width)] : [480, 320];
}

export function replaceImages(): void {
  const replace = (event: Event) => {
    const image = event.target;
    if (image instanceof Element) image.closest("video")?.style.setProperty("background", BACKDROP);
    if (!(image instanceof HTMLImageElement) || !image.getAttribute("src") || /^(data|blob):/.test(image.src)) return;
    // The page's own `onerror` would only try another address.
    event.stopImmediatePropagation();
    image.closest("picture")?.querySelectorAll("source").forEach((source) => source.remove());
    image.removeAttribute("srcset");
    image.src = placeholder(...sizeIn(image.src));
  };
  addEventListener("error", replace, true);
}

export function withoutRemoteBackgrounds(css: string): string {
  return css.replace(/(background(?:-image)?\s*:[^;{}]*?)url\(\s*['"]?(?:https?:)?\/\/[^)]*\)/gi, `$1${BACKDROP}`);
}
