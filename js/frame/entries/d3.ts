// D3.
import * as d3 from "d3";

Object.assign(window, { d3: { ...d3 } });
