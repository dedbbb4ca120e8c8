// Mermaid, with every diagram type.
import mermaid from "mermaid";

Object.assign(window, { mermaid });
