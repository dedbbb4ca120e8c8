// Draws a photo again, upright and of a modest size, which leaves behind the camera's notes on where it was taken.

const LONGEST_SIDE = 2400;
const ANIMATED = 0x02;
const HAS_NOTES = 0x0c;
const ORIENTATION = 0x0112;
const PNG_NOTES = ["eXIf", "iTXt", "tEXt", "zTXt"];

/** Going by its bytes, as a file's name may mislead. */
async function photoType(picture: Blob): Promise<string | null> {
  const bytes = new Uint8Array(await picture.slice(0, 21).arrayBuffer());
  const start = String.fromCharCode(...bytes);
  if (start.startsWith("\xff\xd8\xff")) return "image/jpeg";
  if (start.startsWith("\x89PNG")) return "image/png";
  const isAnimation = start.startsWith("VP8X", 12) && ((bytes[20] ?? 0) & (ANIMATED | HAS_NOTES)) === ANIMATED;
  return start.startsWith("WEBP", 8) && !isAnimation ? "image/webp" : null;
}

/** Whether Exif says that the picture is to be turned or mirrored. Its entry is a tag, a type, a count and a value. */
function isTurned(exif: DataView): boolean {
  if (exif.byteLength < 8) return false;
  const isLittle = exif.getUint8(0) === "I".charCodeAt(0);
  const first = exif.getUint32(4, isLittle) + 2;
  const count = first <= exif.byteLength ? exif.getUint16(first - 2, isLittle) : 0;
  for (let at = first; at < first + 12 * count && at + 12 <= exif.byteLength; at += 12) {
    if (exif.getUint16(at, isLittle) === ORIENTATION) return exif.getUint16(at + 8, isLittle) > 1;
  }
  return false;
}

/** Its pixels stay as they are, so that a screenshot keeps its sharpness and an animation its frames. Null if it must be turned. */
async function pngWithoutNotes(picture: Blob): Promise<Blob | null> {
  const bytes = await picture.arrayBuffer();
  const [view, kept] = [new DataView(bytes), [picture.slice(0, 8)]];
  for (let at = 8, end; at + 8 <= bytes.byteLength; at = end) {
    end = at + 12 + view.getUint32(at);
    const chunk = String.fromCharCode(...new Uint8Array(bytes, at + 4, 4));
    if (chunk === "eXIf" && isTurned(new DataView(bytes.slice(at + 8, end - 4)))) return null;
    if (!PNG_NOTES.includes(chunk)) kept.push(picture.slice(at, end));
    if (chunk === "IEND") break;
  }
  return new Blob(kept, { type: "image/png" });
}

/** Any other file is given back as it is. A photo that cannot be drawn fails, since it would carry its notes. */
export async function withoutCameraData(picture: Blob): Promise<Blob> {
  const type = await photoType(picture);
  if (!type) return picture;
  const unchanged = type === "image/png" ? await pngWithoutNotes(picture) : null;
  return unchanged ?? redrawn(await createImageBitmap(picture, { imageOrientation: "from-image" }), LONGEST_SIDE, type);
}

export function redrawn(bitmap: ImageBitmap, longestSide: number, type: string): Promise<Blob> {
  const scale = Math.min(1, longestSide / Math.max(bitmap.width, bitmap.height));
  const canvas = new OffscreenCanvas(Math.ceil(bitmap.width * scale), Math.ceil(bitmap.height * scale));
  const context = canvas.getContext("2d")!;
  // JPEG would turn what is transparent black.
  context.fillStyle = type === "image/jpeg" ? "white" : "transparent";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "high";
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  bitmap.close();
  return canvas.convertToBlob({ type, quality: 0.88 });
}
