// Small facts that outlive a reload. Browsers throw on these when site data is blocked.

type Place = "localStorage" | "sessionStorage";

export function isRemembered(name: string, place: Place = "localStorage"): boolean {
  try {
    return window[place].getItem(`tandem.${name}`) !== null;
  } catch {
    return false;
  }
}

export function remember(name: string, holds: boolean, place: Place = "localStorage"): void {
  try {
    if (holds) window[place].setItem(`tandem.${name}`, "true");
    else window[place].removeItem(`tandem.${name}`);
  } catch {
    // It is then forgotten.
  }
}
