// The first script of each `srcdoc` frame that a page makes.
import { seal } from "../seal";

seal();
document.currentScript?.remove();
