// Ctrl-Z changes back only the rows that a change of columns met. A row that has come since would keep the new order.
import { invertedEffects } from "@codemirror/commands";
import { StateEffect, type Transaction } from "@codemirror/state";
import { tableAt } from "./table";

export const columnsChanged = StateEffect.define<{ at: number; height: number }>({
  map: ({ at, height }, changes) => ({ at: changes.mapPos(at), height }),
});

export const columnHistory = invertedEffects.of(({ effects }) => effects.filter((effect) => effect.is(columnsChanged)));

export const MISPLACES = "Rows were added since these columns changed, so it was not undone. Change the columns back from the table’s menu.";

export function misplacesCells({ effects, startState }: Transaction): boolean {
  return effects.some((effect) => effect.is(columnsChanged) && (tableAt(startState, effect.value.at)?.height ?? 0) > effect.value.height);
}
