// A drawn picture as an SVG or PNG file, for the app to save.
import { on, send } from "./channel";
import { describe } from "./describe";
import { report } from "./report";
import { STAMP } from "./source";

const PNG_SIDE = { least: 1024, most: 8192 };

interface Size {
  width: number;
  height: number;
}

async function toPng(svg: string, { width, height }: Size): Promise<Blob> {
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await image.decode();
  const side = Math.max(width, height);
  const scale = Math.min(Math.max(2, PNG_SIDE.least / side), PNG_SIDE.most / side);
  const canvas = new OffscreenCanvas(Math.ceil(width * scale), Math.ceil(height * scale));
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

/** Call it before the picture is fitted to the frame. */
export function offerExport(svg: SVGSVGElement, size: Size, background: string): void {
  const copy = svg.cloneNode(true) as SVGSVGElement;
  for (const element of [copy, ...copy.querySelectorAll("*")]) element.removeAttribute(STAMP);
  for (const side of ["width", "height"] as const) copy.setAttribute(side, String(size[side]));
  if (background) copy.style.background = background;

  on("export", ({ format }) => {
    const text = new XMLSerializer().serializeToString(copy);
    const file = format === "png" ? toPng(text, size) : Promise.resolve(new Blob([text]));
    file.then(
      (blob) => send({ type: "exported", blob }),
      (thrown) => report("error", `The picture could not be saved. ${describe(thrown)}`),
    );
  });
}
