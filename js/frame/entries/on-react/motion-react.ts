// Motion for React.
import * as motion from "motion/react";

Object.assign(window, { MotionReact: { ...motion } });
