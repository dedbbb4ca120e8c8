// How soon a first preview draws, with nothing of the frame in the browser's cache.
import { expect, test } from "../support/preview";
import { button } from "../support/screen";
import { ms, report } from "./measure";

const COMPONENT = `import { Button } from "@/components/ui/button";
import { Card, CardContent } from "@/components/ui/card";

export default function App() {
  const note = (element) => {
    const look = () => (getComputedStyle(element).paddingLeft === "16px" ? (element.dataset.drawn = Date.now()) : requestAnimationFrame(look));
    look();
  };
  return <Card><CardContent><Button ref={note}>Save</Button></CardContent></Card>;
}`;

test("a first component with shadcn/ui", async ({ page, ui, api, preview }) => {
  const chat = await api.createChat();
  await api.createArtifact(chat, "react", "Form", { content: COMPONENT });
  await ui.open(`/c/${chat}`);
  const clicked = await page.evaluateHandle(() => ({ at: new Promise<number>((resolve) => addEventListener("pointerdown", () => resolve(Date.now()))) }));
  await button(page, /^Form/).first().click();
  await expect(button(preview.frame, "Save")).toHaveAttribute("data-drawn");
  const drawn = Number(await button(preview.frame, "Save").getAttribute("data-drawn"));
  report("first shadcn/ui preview, from the click until it has its styles", ms(drawn - (await clicked.evaluate(({ at }) => at))));
});
