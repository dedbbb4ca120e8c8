// Papa Parse.
import Papa from "papaparse";

Object.assign(window, { Papa });
