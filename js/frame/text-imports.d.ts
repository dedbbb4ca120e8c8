// Library builds that are imported as text.

declare module "recharts/umd/Recharts.js" {
  const text: string;
  export default text;
}

declare module "lucide-react/dist/cjs/lucide-react.js" {
  const text: string;
  export default text;
}

declare module "*.css" {
  const text: string;
  export default text;
}

declare module "three-r128" {
  export const REVISION: string;
}

// Its published types would bring in those of Node.
declare module "papaparse" {
  const Papa: object;
  export default Papa;
}
