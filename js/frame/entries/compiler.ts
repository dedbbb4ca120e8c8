// The compiler, for artifacts that have scripts.
import { compile } from "../compile";

Object.assign(window, { tandemCompile: compile });
