// All that `@/components/ui/…` and `@/lib/utils` give, but the chart.
export * from "./controls";
export * from "./display";
export * from "./overlays";
export { cn } from "./styled";
