// Lodash.
import _ from "lodash";

Object.assign(window, { _ });
