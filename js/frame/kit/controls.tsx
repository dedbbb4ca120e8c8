// The kit's buttons and fields.
import { Checkbox as Box, Label as Name, RadioGroup as Radio, Select as Pick, Slider as Slide, Slot, Switch as Flip, Toggle as Press, ToggleGroup as Presses } from "radix-ui";
import { beside } from "./display";
import { chosen, cn, FOCUS, Mark, MARKS, styled, within } from "./styled";

const LOOKS = {
  default: "bg-primary text-primary-foreground hover:bg-primary/90",
  destructive: "bg-destructive text-white hover:bg-destructive/90",
  outline: "border border-input bg-background hover:bg-accent",
  secondary: "bg-secondary text-secondary-foreground hover:bg-secondary/80",
  ghost: "hover:bg-accent",
  link: "text-primary hover:underline",
};
const SIZES = { default: "h-10 px-4", sm: "h-9 px-3", lg: "h-11 px-8", icon: "size-10" };
const BUTTON = `inline-flex items-center justify-center gap-2 rounded-md text-sm font-medium whitespace-nowrap transition-colors ${FOCUS}`;
const FIELD = `w-full rounded-md border border-input bg-background px-3 py-2 text-sm placeholder:text-muted-foreground ${FOCUS}`;
export const FLOATING = "z-50 rounded-md border bg-popover text-sm text-popover-foreground shadow-md outline-none";
export const ENTRY = "flex cursor-default items-center gap-2 rounded-sm px-2 py-1.5 outline-none data-disabled:opacity-50 data-highlighted:bg-accent";

export const buttonVariants = ({ variant, size, className }: { variant?: unknown; size?: unknown; className?: string } = {}): string =>
  cn(BUTTON, chosen(LOOKS, variant), chosen(SIZES, size), className);

export const Button = styled("button", "", ({ variant, size, asChild, ...props }) => ({
  ...props,
  as: asChild ? Slot.Root : "button",
  className: buttonVariants({ variant, size }),
}));

export const Input = styled("input", `h-10 ${FIELD}`);
export const Textarea = styled("textarea", `min-h-20 ${FIELD}`);
export const Label = styled(Name.Root, "text-sm font-medium");

export const Checkbox = styled(Box.Root, `peer size-4 shrink-0 rounded-sm border border-primary data-[state=checked]:bg-primary ${FOCUS}`, (props) => ({
  ...props,
  children: <Box.Indicator><Mark path={MARKS.tick} className="size-3.5 text-primary-foreground" /></Box.Indicator>,
}));

export const Switch = styled(Flip.Root, `inline-flex h-6 w-11 shrink-0 items-center rounded-full bg-input p-0.5 data-[state=checked]:bg-primary ${FOCUS}`, (props) => ({
  ...props,
  children: <Flip.Thumb className="size-5 rounded-full bg-background shadow transition data-[state=checked]:translate-x-5" />,
}));

export const RadioGroup = styled(Radio.Root, "grid gap-2");
export const RadioGroupItem = styled(Radio.Item, `grid size-4 shrink-0 place-items-center rounded-full border border-primary ${FOCUS}`, (props) => ({
  ...props,
  children: <Radio.Indicator className="size-2 rounded-full bg-primary" />,
}));

export const Slider = styled(Slide.Root, "relative flex h-5 w-full touch-none items-center", (props) => ({
  ...props,
  children: beside(
    <Slide.Track className="relative h-2 grow overflow-hidden rounded-full bg-secondary"><Slide.Range className="absolute h-full bg-primary" /></Slide.Track>,
    ((props.value ?? props.defaultValue ?? [0]) as number[]).map((_, nth) => (
      <Slide.Thumb key={nth} className={`block size-5 rounded-full border-2 border-primary bg-background ${FOCUS}`} />
    )),
  ),
}));

const TOGGLE = `${BUTTON} h-10 px-3 hover:bg-muted data-[state=on]:bg-accent`;
export const Toggle = styled(Press.Root, TOGGLE);
export const ToggleGroup = styled(Presses.Root, "flex items-center gap-1");
export const ToggleGroupItem = styled(Presses.Item, TOGGLE);

export const { Root: Select, Group: SelectGroup, Value: SelectValue } = Pick;
export const SelectTrigger = styled(Pick.Trigger, `flex h-10 items-center justify-between gap-2 ${FIELD}`, (props) => ({
  ...props,
  children: beside(props.children, <Mark path={MARKS.down} className="opacity-50" />),
}));
export const SelectContent = within(
  Pick.Portal,
  styled(Pick.Content, `max-h-72 min-w-(--radix-select-trigger-width) overflow-hidden ${FLOATING}`, (props) => ({
    position: "popper",
    sideOffset: 4,
    ...props,
    children: <Pick.Viewport className="p-1">{props.children}</Pick.Viewport>,
  })),
);
export const SelectItem = styled(Pick.Item, `justify-between ${ENTRY}`, (props) => ({
  ...props,
  children: beside(<Pick.ItemText>{props.children}</Pick.ItemText>, <Pick.ItemIndicator><Mark path={MARKS.tick} /></Pick.ItemIndicator>),
}));
export const SelectLabel = styled(Pick.Label, "px-2 py-1.5 font-semibold");
export const SelectSeparator = styled(Pick.Separator, "my-1 h-px bg-muted");
