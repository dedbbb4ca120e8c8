// A tab that was opened before an upgrade reloads itself, once that would lose no typing.

const LOOK_AGAIN_MS = 1000;

/** `build` is the hash in this page's asset paths. */
export function watchForUpgrade(build: string): () => void {
  let outdated = false;
  const check = async () => {
    // Under Trunk the page has no build of its own.
    if (outdated || build === "dev" || document.hidden) return;
    const current = (await fetch("/healthz").catch(() => null))?.headers.get("tandem-build");
    if (outdated || !current || current === build) return;
    outdated = true;
    setInterval(() => holdsTyping() || location.reload(), LOOK_AGAIN_MS);
  };
  document.addEventListener("visibilitychange", () => void check());
  return () => void check();
}

function holdsTyping(): boolean {
  // The composer is left out: its text is kept in the browser's storage.
  const fields = document.querySelectorAll<HTMLInputElement | HTMLTextAreaElement>(
    "input:focus, form input:not([type=checkbox]), .editing textarea, textarea:focus:not(.composer *)",
  );
  // Editors and staged files object to this event while they have something unsaved.
  const mayLeave = dispatchEvent(new Event("beforeunload", { cancelable: true }));
  return !mayLeave || [...fields].some((field) => field.value !== field.defaultValue);
}
