// Marks the frame's own listeners and timers, which must not wait for an answer as the page's do.

let own = false;

export const isFramesOwn = (): boolean => own;

export function asFramesOwn(register: () => void): void {
  const outer = own;
  own = true;
  try {
    register();
  } finally {
    own = outer;
  }
}
