// Lucide's icons as components. It runs after React.
import code from "lucide-react/dist/cjs/lucide-react.js" with { type: "text" };
import { withSharedReact } from "../packaged";

Object.assign(window, { LucideReact: withSharedReact(code) });
