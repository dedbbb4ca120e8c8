// Recharts. It runs after React.
import code from "recharts/umd/Recharts.js" with { type: "text" };
import { withSharedReact } from "../packaged";

Object.assign(window, { Recharts: withSharedReact(code) });
