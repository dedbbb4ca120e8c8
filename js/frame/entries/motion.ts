// Motion, for a page without React.
import * as motion from "motion";

Object.assign(window, { Motion: { ...motion } });
