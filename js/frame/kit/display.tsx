// The kit's components that show things.
import { Accordion as Fold, Avatar as Face, Collapsible as Fell, Progress as Bar, Separator as Rule, Slot, Tabs as Tab } from "radix-ui";
import type { ReactNode } from "react";
import { chosen, FOCUS, Mark, MARKS, styled, within } from "./styled";

export const Card = styled("div", "rounded-xl border bg-card text-card-foreground shadow-sm");
export const CardHeader = styled("div", "flex flex-col gap-1.5 p-6");
export const CardTitle = styled("h3", "text-xl leading-tight font-semibold");
export const CardDescription = styled("p", "text-sm text-muted-foreground");
export const CardAction = styled("div", "self-end");
export const CardContent = styled("div", "p-6 pt-0");
export const CardFooter = styled("div", "flex items-center p-6 pt-0");

const ALERTS = { default: "bg-background", destructive: "border-destructive/50 text-destructive" };
export const Alert = styled("div", "relative w-full rounded-lg border p-4 text-sm has-[>svg]:pl-11 [&>svg]:absolute [&>svg]:left-4", ({ variant, ...props }) => ({
  role: "alert",
  ...props,
  className: chosen(ALERTS, variant),
}));
export const AlertTitle = styled("div", "mb-1 font-medium");
export const AlertDescription = styled("div", "text-sm");

const BADGES = {
  default: "bg-primary text-primary-foreground",
  secondary: "bg-secondary text-secondary-foreground",
  destructive: "bg-destructive text-white",
  outline: "border",
};
export const Badge = styled("span", "inline-flex items-center gap-1 rounded-full px-2.5 py-0.5 text-xs font-semibold", ({ variant, asChild, ...props }) => ({
  ...props,
  as: asChild ? Slot.Root : "span",
  className: chosen(BADGES, variant),
}));

export const Avatar = styled(Face.Root, "relative flex size-10 shrink-0 overflow-hidden rounded-full");
export const AvatarImage = styled(Face.Image, "size-full object-cover");
export const AvatarFallback = styled(Face.Fallback, "grid size-full place-items-center bg-muted");

export const Separator = styled(Rule.Root, "shrink-0 bg-border", (props) => ({ ...props, className: props.orientation === "vertical" ? "h-full w-px" : "h-px w-full" }));
export const Skeleton = styled("div", "animate-pulse rounded-md bg-muted");
export const ScrollArea = styled("div", "overflow-auto");
export const ScrollBar = (): null => null;

export const Progress = styled(Bar.Root, "h-2 w-full overflow-hidden rounded-full bg-secondary", (props) => {
  const value = Math.max(0, Math.min(100, Number(props.value) || 0));
  return { ...props, value, children: <Bar.Indicator className="h-full bg-primary transition-all" style={{ width: `${value}%` }} /> };
});

export const Table = within(styled("div", "w-full overflow-auto"), styled("table", "w-full caption-bottom text-sm"));
export const TableHeader = styled("thead", "");
export const TableBody = styled("tbody", "[&>tr:last-child]:border-0");
export const TableFooter = styled("tfoot", "border-t bg-muted/50 font-medium");
export const TableRow = styled("tr", "border-b hover:bg-muted/50");
export const TableHead = styled("th", "h-10 px-3 text-left font-medium text-muted-foreground");
export const TableCell = styled("td", "px-3 py-2.5");
export const TableCaption = styled("caption", "mt-3 text-muted-foreground");

export const Tabs = Tab.Root;
export const TabsList = styled(Tab.List, "inline-flex h-10 items-center rounded-lg bg-muted p-1 text-muted-foreground");
export const TabsTrigger = styled(
  Tab.Trigger,
  `inline-flex items-center justify-center gap-1.5 rounded-md px-3 py-1.5 text-sm font-medium whitespace-nowrap data-[state=active]:bg-background data-[state=active]:text-foreground data-[state=active]:shadow-sm ${FOCUS}`,
);
export const TabsContent = styled(Tab.Content, "mt-2 outline-none");

export const Accordion = Fold.Root;
export const AccordionItem = styled(Fold.Item, "border-b");
export const AccordionTrigger = within(
  Fold.Header,
  styled(Fold.Trigger, `group flex w-full items-center justify-between py-4 text-left font-medium ${FOCUS}`, (props) => ({
    ...props,
    children: beside(props.children, <Mark path={MARKS.down} className="group-data-[state=open]:rotate-180" />),
  })),
);
export const AccordionContent = styled(Fold.Content, "pb-4 text-sm");

export const { Root: Collapsible, Trigger: CollapsibleTrigger, Content: CollapsibleContent } = Fell;

export function beside(first: ReactNode, second: ReactNode): ReactNode {
  return <>{first}{second}</>;
}
