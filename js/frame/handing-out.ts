// A page's Copy and Save. The sandbox allows neither, so the app does them, and decides whether a click asked for it.
import { send } from "./channel";

/** A page often revokes the address of a file as soon as it has clicked its link. */
const blobs = new Map<string, Blob>();

function blobAt(address: string): Blob | undefined {
  const [, type, data] = /^data:([^,]*),(.*)$/is.exec(address) ?? [];
  if (type === undefined || data === undefined) return blobs.get(address);
  const bytes = (text: string) => Uint8Array.from(text, (byte) => byte.charCodeAt(0));
  if (/;base64$/i.test(type)) return new Blob([bytes(atob(data))]);
  return new Blob(data.split(/((?:%[\da-f]{2})+)/i).map((part, nth) => (nth % 2 ? bytes(part.replace(/%(..)/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)))) : part)));
}

/** Says whether the address is of a file that the page has made. */
export function save(address: string, name: string): boolean {
  const blob = blobAt(address);
  if (blob) send({ type: "save", blob, name: name.slice(0, 200) });
  return blob !== undefined;
}

export function provideCopyAndSave(): void {
  const writeText = (copied: unknown) => Promise.resolve(send({ type: "copy", copied: String(copied) }));
  const write = async ([item]: ClipboardItem[]) => writeText(await (await item?.getType("text/plain"))?.text());
  const readText = () => Promise.reject(new DOMException("A preview cannot read the clipboard.", "NotAllowedError"));
  Object.defineProperty(navigator, "clipboard", { configurable: true, value: { writeText, write, readText } });
  const [create, revoke] = [URL.createObjectURL.bind(URL), URL.revokeObjectURL.bind(URL)];
  URL.createObjectURL = (object) => {
    const address = create(object);
    if (object instanceof Blob) blobs.set(address, object);
    return address;
  };
  URL.revokeObjectURL = (address) => {
    blobs.delete(address);
    revoke(address);
  };
}
