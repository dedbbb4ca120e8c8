// The compiler, for artifacts that have scripts.
import * as compiler from "../compiler/compile";

Object.assign(window, { tandemCompiler: compiler });
