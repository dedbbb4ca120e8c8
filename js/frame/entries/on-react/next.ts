// The stand-ins for Next.js, by the last part of their paths.
import * as next from "../../kit/next";

const { Link: link, Image: image, Head: head, Script: script } = next;
Object.assign(window, { tandemNext: { ...next, link, image, head, script } });
