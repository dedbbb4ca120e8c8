// What every component of the kit is made with. The kit has shadcn/ui's names and props, on Radix and Tailwind.
import { type ClassValue, clsx } from "clsx";
import { type ComponentType, createElement, type ElementType, forwardRef, type ReactNode } from "react";
import { twMerge } from "tailwind-merge";

export const cn = (...classes: ClassValue[]): string => twMerge(clsx(classes));

export interface Props {
  className?: string;
  children?: ReactNode;
  [name: string]: unknown;
}

export type Part = ComponentType<Props>;

/** An element with these classes, which its own `className` overrides. `adapt` may change its other props. */
export function styled(type: ElementType, classes: string, adapt: (props: Props) => Props = (props) => props): Part {
  return forwardRef(({ className, ...given }: Props, ref) => {
    const { className: chosen, as = type, ...props } = adapt(given);
    return createElement(as as ElementType, { ...props, ref, className: cn(classes, chosen, className) });
  });
}

/** The same inside another element, which gets no props. */
export function within(Outer: ElementType, Inner: Part, before?: ReactNode): Part {
  return forwardRef((props: Props, ref) => createElement(Outer, null, ...(before ? [before] : []), createElement(Inner, { ...props, ref })));
}

/** The classes that a prop such as `variant` names, or else the default ones. */
export const chosen = (classes: Record<string, string>, name: unknown): string | undefined => classes[name as string] ?? classes.default;

export const FOCUS = "outline-none focus-visible:ring-2 focus-visible:ring-ring/50 disabled:pointer-events-none disabled:opacity-50";

export const MARKS = { tick: "m5 12 5 5 9-10", down: "m6 9 6 6 6-6", cross: "M6 6l12 12M18 6 6 18" };

export function Mark({ path, className }: { path: string; className?: string }): ReactNode {
  return (
    <svg viewBox="0 0 24 24" aria-hidden className={cn("size-4 shrink-0 fill-none stroke-current stroke-2", className)}>
      <path d={path} strokeLinecap="round" strokeLinejoin="round" />
    </svg>
  );
}
