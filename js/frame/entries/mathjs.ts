// math.js.
import * as math from "mathjs";

Object.assign(window, { math: { ...math } });
