// Library builds that are imported as text.

declare module "recharts/umd/Recharts.js" {
  const text: string;
  export default text;
}

declare module "lucide-react/dist/cjs/lucide-react.js" {
  const text: string;
  export default text;
}
