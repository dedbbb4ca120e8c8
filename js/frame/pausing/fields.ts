// The form field under a held event. While the question is open, the browser takes back a tick whose click
// was put off, and React takes back a value that no state has accepted. The page's code must still see them.

type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement;

const isBox = (control: Control): control is HTMLInputElement => control.type === "checkbox" || control.type === "radio";

/** The props that React 18 last gave an element. */
function reactProps(control: Control): { value?: unknown; checked?: unknown } {
  const key = Object.keys(control).find((name) => name.startsWith("__reactProps$"));
  return key ? (Reflect.get(control, key) as object) : {};
}

/** Ticking one radio button clears the others of its name. */
function groupOf(box: HTMLInputElement): HTMLInputElement[] {
  if (box.type !== "radio" || !box.name || !box.isConnected) return [box];
  const radios = (box.getRootNode() as ParentNode).querySelectorAll<HTMLInputElement>("input[type=radio]");
  return [...radios].filter(({ name, form }) => name === box.name && form === box.form);
}

export class Field {
  readonly #control: Control;
  readonly #value: string;
  readonly #checked: boolean;
  readonly #isClick: boolean;
  #shown = false;
  /** The ticks from before the click. */
  #ticks: [HTMLInputElement, boolean][] = [];

  private constructor(control: Control, isClick: boolean) {
    this.#control = control;
    this.#value = control.value;
    this.#checked = isBox(control) && control.checked;
    this.#isClick = isClick;
  }

  static of({ type, target }: Event): Field | undefined {
    const isControl = target instanceof HTMLInputElement || target instanceof HTMLSelectElement || target instanceof HTMLTextAreaElement;
    if (!isControl) return undefined;
    const changesIt = isBox(target) ? type === "click" : type === "input" || type === "change";
    return changesIt ? new Field(target, type === "click") : undefined;
  }

  showAsAsked(): void {
    const control = this.#control;
    if (this.#shown) return;
    this.#shown = true;
    if (isBox(control)) {
      this.#ticks = groupOf(control).map((box) => [box, box.checked]);
      control.checked = this.#checked;
    } else if (control.value !== this.#value && this.#reactValue() !== undefined) {
      control.value = this.#value;
    }
  }

  /** Undoes `showAsAsked`, and says whether a click should still tick the box: not if the page has decided that itself. */
  settle(): boolean {
    const control = this.#control;
    if (!this.#isClick || !isBox(control)) {
      const value = this.#reactValue();
      if (value !== undefined && control.value !== value) control.value = value;
      return true;
    }
    if (typeof reactProps(control).checked === "boolean") {
      for (const box of groupOf(control)) box.checked = reactProps(box).checked === true;
      return false;
    }
    if (control.checked !== this.#checked) return false;
    for (const [box, checked] of this.#ticks) box.checked = checked;
    return true;
  }

  #reactValue(): string | undefined {
    const { value } = reactProps(this.#control);
    return typeof value === "string" || typeof value === "number" ? String(value) : undefined;
  }
}
