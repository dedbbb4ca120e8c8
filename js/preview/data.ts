// Whether a page may have the results of its queries unasked.
import { isSealedWhole } from "../frame/tables";
import { isRemembered, remember } from "./remembered";
import type { Subject } from "./subject";

const mark = ({ id, version }: Subject) => `data-allowed.${id}.${version}`;

/** Whoever has a share link can read the data anyway. Another version is other code, so it is asked about again. */
export function needsConsent(subject: Subject): boolean {
  return subject.data !== "" && subject.id !== null && !isSealedWhole() && !agreed.has(mark(subject)) && !isRemembered(mark(subject), "sessionStorage");
}

/** For a browser that stores nothing. */
const agreed = new Set<string>();

export function consent(subject: Subject): void {
  agreed.add(mark(subject));
  remember(mark(subject), true, "sessionStorage");
}
