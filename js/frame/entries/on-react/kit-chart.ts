// The chart of shadcn/ui. It runs after Recharts.
import * as chart from "../../kit/chart";

Object.assign(window, { tandemKitChart: { ...chart } });
