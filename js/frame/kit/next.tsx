// Stand-ins for the parts of Next.js that a single page uses. There is one page, so a router goes nowhere.
import { type ComponentType, createElement, isValidElement, lazy, type ReactNode, Suspense } from "react";

type Props = Record<string, unknown> & { children?: ReactNode };

const only = (names: RegExp, props: Props) => Object.fromEntries(Object.entries(props).filter(([name]) => names.test(name)));
const USUAL = /^(className|style|id|title|children|on[A-Z].*|aria-.*|data-.*)$/;
const nothing = (): null => null;

export function Link({ href, ...props }: Props): ReactNode {
  const address = typeof href === "string" && /^(https?:|mailto:|#)/.test(href) ? href : "#";
  return isValidElement(props.children) && props.children.type === "a" ? props.children : createElement("a", { ...only(USUAL, props), href: address });
}

export function Image({ fill, ...props }: Props): ReactNode {
  const style = fill ? { position: "absolute", inset: 0, width: "100%", height: "100%" } : undefined;
  return createElement("img", { style, ...only(USUAL, props), ...only(/^(src|alt|width|height)$/, props) });
}

export function dynamic(load: () => Promise<{ default: ComponentType<Props> }>): ComponentType<Props> {
  const Loaded = lazy(load);
  return (props) => <Suspense><Loaded {...props} /></Suspense>;
}

const router = { pathname: "/", asPath: "/", query: {}, push: nothing, replace: nothing, back: nothing, refresh: nothing, prefetch: nothing };
const font = () => ({ className: "", variable: "", style: {} });

export const useRouter = (): typeof router => router;
export const usePathname = (): string => "/";
export const useSearchParams = (): URLSearchParams => new URLSearchParams();
export const useParams = (): object => ({});
export { font as Geist, font as Geist_Mono, font as Inter, font as Lato, font as Montserrat, font as Open_Sans, font as Poppins, font as Roboto };
export { nothing as Head, nothing as Script };
