// The kit's components that lie over the page.
import { AlertDialog as Ask, Dialog as Modal, DropdownMenu as Menu, Popover as Pop, Tooltip as Tip } from "radix-ui";
import type { ComponentProps, ReactNode } from "react";
import { buttonVariants, ENTRY, FLOATING } from "./controls";
import { beside } from "./display";
import { chosen, FOCUS, Mark, MARKS, type Props, styled, within } from "./styled";

const SHADE = "fixed inset-0 z-50 bg-black/60";
const PANEL = "fixed z-50 overflow-y-auto border bg-background p-6 shadow-lg";
const CENTRED = `${PANEL} top-1/2 left-1/2 grid max-h-[90vh] w-full max-w-lg -translate-1/2 gap-4 rounded-lg`;
const SIDES = {
  default: "inset-y-0 right-0 w-3/4 max-w-sm",
  left: "inset-y-0 left-0 w-3/4 max-w-sm",
  top: "inset-x-0 top-0",
  bottom: "inset-x-0 bottom-0",
};

const offset = (props: Props): Props => ({ sideOffset: 4, ...props });
const closable = (props: Props): Props => ({
  ...props,
  children: beside(props.children, <Modal.Close aria-label="Close" className={`absolute top-4 right-4 rounded-sm ${FOCUS}`}><Mark path={MARKS.cross} /></Modal.Close>),
});

export const { Root: Dialog, Trigger: DialogTrigger, Close: DialogClose } = Modal;
export const DialogContent = within(Modal.Portal, styled(Modal.Content, CENTRED, closable), <Modal.Overlay className={SHADE} />);
export const DialogHeader = styled("div", "flex flex-col gap-1.5");
export const DialogFooter = styled("div", "flex flex-wrap justify-end gap-2");
export const DialogTitle = styled(Modal.Title, "text-lg font-semibold");
export const DialogDescription = styled(Modal.Description, "text-sm text-muted-foreground");

export const SheetContent = within(
  Modal.Portal,
  styled(Modal.Content, PANEL, ({ side, ...props }) => ({ ...closable(props), className: chosen(SIDES, side) })),
  <Modal.Overlay className={SHADE} />,
);
export { Dialog as Sheet, DialogClose as SheetClose, DialogTrigger as SheetTrigger };
export { DialogDescription as SheetDescription, DialogFooter as SheetFooter, DialogHeader as SheetHeader, DialogTitle as SheetTitle };

export const { Root: AlertDialog, Trigger: AlertDialogTrigger } = Ask;
export const AlertDialogContent = within(Ask.Portal, styled(Ask.Content, CENTRED), <Ask.Overlay className={SHADE} />);
export const AlertDialogTitle = styled(Ask.Title, "text-lg font-semibold");
export const AlertDialogDescription = styled(Ask.Description, "text-sm text-muted-foreground");
export const AlertDialogAction = styled(Ask.Action, buttonVariants());
export const AlertDialogCancel = styled(Ask.Cancel, buttonVariants({ variant: "outline" }));
export { DialogFooter as AlertDialogFooter, DialogHeader as AlertDialogHeader };

const ticked = (props: Props): Props => ({
  ...props,
  children: beside(props.children, <Menu.ItemIndicator className="ml-auto"><Mark path={MARKS.tick} /></Menu.ItemIndicator>),
});
export const { Root: DropdownMenu, Trigger: DropdownMenuTrigger, Group: DropdownMenuGroup, RadioGroup: DropdownMenuRadioGroup } = Menu;
export const DropdownMenuContent = within(Menu.Portal, styled(Menu.Content, `min-w-32 p-1 ${FLOATING}`, offset));
export const DropdownMenuItem = styled(Menu.Item, ENTRY);
export const DropdownMenuCheckboxItem = styled(Menu.CheckboxItem, ENTRY, ticked);
export const DropdownMenuRadioItem = styled(Menu.RadioItem, ENTRY, ticked);
export const DropdownMenuLabel = styled(Menu.Label, "px-2 py-1.5 font-semibold");
export const DropdownMenuSeparator = styled(Menu.Separator, "-mx-1 my-1 h-px bg-muted");
export const DropdownMenuShortcut = styled("span", "ml-auto text-xs opacity-60");

export const { Root: Popover, Trigger: PopoverTrigger } = Pop;
export const PopoverContent = within(Pop.Portal, styled(Pop.Content, `w-72 p-4 ${FLOATING}`, offset));

export const { Provider: TooltipProvider, Trigger: TooltipTrigger } = Tip;
/** Pages often leave the provider out. */
export const Tooltip = (props: ComponentProps<typeof Tip.Root>): ReactNode => <Tip.Provider delayDuration={200}><Tip.Root {...props} /></Tip.Provider>;
export const TooltipContent = within(Tip.Portal, styled(Tip.Content, `px-3 py-1.5 ${FLOATING}`, offset));
