// The kit's frame for a chart of Recharts, which gives each series its colour as a variable.
import type { ReactElement, ReactNode } from "react";
import { DefaultLegendContent, DefaultTooltipContent, Legend, ResponsiveContainer, Tooltip } from "recharts";
import { cn } from "./styled";

interface Props {
  config?: Record<string, { color?: string }>;
  className?: string;
  children: ReactElement;
}

export function ChartContainer({ config = {}, className, children }: Props): ReactNode {
  // The theme's colours are whole ones, which older pages wrap in `hsl()`.
  const colours = Object.entries(config).map(([name, { color }]) => [`--color-${name}`, color?.replace(/^hsl\((var\(.*\))\)$/, "$1")] as const);
  return (
    <div className={cn("aspect-video w-full text-xs", className)} style={Object.fromEntries(colours)}>
      <ResponsiveContainer>{children}</ResponsiveContainer>
    </div>
  );
}

export { Legend as ChartLegend, DefaultLegendContent as ChartLegendContent, Tooltip as ChartTooltip, DefaultTooltipContent as ChartTooltipContent };
