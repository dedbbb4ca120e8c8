// Does what a click, a submit or a reset would have done had it not been put off. No listener hears it again.
import { followLink, refuseForm } from "../links";

/** The type of the event that is about to be made only for its default action. */
let muted: string | undefined;

export function canPutOff({ type, target }: Event): boolean {
  if (type === "click") return true;
  // A reset inside a shadow root never reaches the window, where it would be muted.
  return target instanceof HTMLFormElement && (type === "submit" || (type === "reset" && target.getRootNode() === document));
}

function mute(event: Event): void {
  if (event.type !== muted) return;
  // What follows from it is new, such as the click that a label gives its field.
  muted = undefined;
  event.stopImmediatePropagation();
  if (event instanceof MouseEvent) followLink(event);
}

/** Call it before the page can add listeners of its own. */
export function listenToMute(): void {
  for (const type of ["click", "reset"]) addEventListener(type, mute, true);
}

export function doDefault(event: Event): void {
  const { type, target } = event;
  // Outside the document there is no window to mute it.
  if (!(target instanceof window.Element) || !target.isConnected) return;
  if (type === "submit") {
    const submitter = (event as SubmitEvent).submitter as HTMLButtonElement | null | undefined;
    if (target.getAttribute("method") === "dialog") target.closest("dialog")?.close(submitter?.value);
    else refuseForm();
    return;
  }
  muted = type;
  if (type === "reset") HTMLFormElement.prototype.reset.call(target);
  else target.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, composed: true }));
  muted = undefined;
}
