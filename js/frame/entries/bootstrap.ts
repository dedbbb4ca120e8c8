// Bootstrap's scripts, with Popper.
import * as bootstrap from "bootstrap";

Object.assign(window, { bootstrap: { ...bootstrap } });
