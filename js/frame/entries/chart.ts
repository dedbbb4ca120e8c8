// Chart.js with every chart type registered. As in its CDN build, its exports hang on `Chart`.
import * as exported from "chart.js";
import Chart from "chart.js/auto";
import * as helpers from "chart.js/helpers";

const additions = Object.entries({ ...exported, helpers }).filter(([name]) => !(name in Chart));

Object.assign(window, { Chart: Object.assign(Chart, Object.fromEntries(additions)) });
