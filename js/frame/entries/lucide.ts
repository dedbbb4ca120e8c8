// Lucide, whose CDN build knows every icon without being told.
import * as lucide from "lucide";

const createIcons: typeof lucide.createIcons = (options) => lucide.createIcons({ icons: lucide.icons, ...options });

Object.assign(window, { lucide: { ...lucide, createIcons } });
