// Reads the files that the user picks, drops or pastes.
import { withoutCameraData } from "./photo";

const SENT_AS_THEY_ARE = ["image/png", "image/jpeg", "image/gif", "image/webp"];
// Providers scale a larger image down themselves, or refuse it.
const LONGEST_SIDE = 2000;
const LARGEST_IMAGE = 3 * 1024 * 1024;

function read(blob: Blob, as: "readAsText" | "readAsDataURL"): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result as string);
    reader.onerror = () => reject(reader.error ?? new Error("The file could not be read."));
    reader[as](blob);
  });
}

// Unlike `file.text()`, a `FileReader` honours a byte order mark.
export function readText(file: File): Promise<string> {
  return read(file, "readAsText");
}

async function fitted(file: File): Promise<Blob> {
  const image = await createImageBitmap(file);
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  if (scale === 1 && file.size <= LARGEST_IMAGE && SENT_AS_THEY_ARE.includes(file.type)) return withoutCameraData(file);
  const canvas = new OffscreenCanvas(Math.ceil(image.width * scale), Math.ceil(image.height * scale));
  const context = canvas.getContext("2d") as OffscreenCanvasRenderingContext2D;
  // JPEG would turn what is transparent black.
  context.fillStyle = "white";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob({ type: "image/jpeg", quality: 0.9 });
}

/** A `data:` URL. An SVG goes as text. */
export async function readAttachment(file: File): Promise<string> {
  const isPicture = file.type.startsWith("image/") && file.type !== "image/svg+xml";
  return read(isPicture ? await fitted(file) : file, "readAsDataURL");
}

/** Gives the answer's text, whatever its status. `fetch` cannot tell how much has been sent. */
export function upload(url: string, body: Blob | string, onProgress: (share: number) => void): Promise<string> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 1);
    request.onload = () => resolve(request.responseText);
    request.onerror = request.onabort = () => reject(new Error("The upload broke off."));
    request.open("POST", url);
    request.send(body);
  });
}
