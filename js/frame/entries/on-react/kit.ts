// The components of shadcn/ui, with their colours for Tailwind.
import * as kit from "../../kit";
import theme from "../../kit/theme.css" with { type: "text" };

const style = Object.assign(document.createElement("style"), { textContent: theme });
style.setAttribute("type", "text/tailwindcss");
document.head.append(style);
Object.assign(window, { tandemKit: { ...kit } });
