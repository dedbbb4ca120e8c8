// A dashboard of several files with shadcn/ui, as a model writes one, on the orders of `data.ts`.

export const FILES = {
  "App.tsx": `import { useState } from "react";
import { Button } from "@/components/ui/button";
import { Tabs, TabsContent, TabsList, TabsTrigger } from "@/components/ui/tabs";
import { sumBy } from "lodash";
import Papa from "papaparse";
import Regions from "./components/Regions";
import { Total } from "@/components/Total";
import labels from "./labels.json";
import "./App.css";

export default function Dashboard() {
  const [copied, setCopied] = useState(false);
  const rows = tandem.data.regions;
  const copy = () => navigator.clipboard.writeText(Papa.unparse(rows)).then(() => setCopied(true));
  return (
    <main className="p-6 space-y-4">
      <h1 className="text-2xl font-semibold">{labels.title}</h1>
      <Tabs defaultValue="total">
        <TabsList><TabsTrigger value="total">Total</TabsTrigger><TabsTrigger value="regions">Regions</TabsTrigger></TabsList>
        <TabsContent value="total"><Total value={sumBy(rows, "revenue")} /></TabsContent>
        <TabsContent value="regions"><Regions rows={rows} /></TabsContent>
      </Tabs>
      <Button variant="outline" onClick={copy}>{copied ? "Copied" : "Copy rows"}</Button>
    </main>
  );
}
`,
  "components/Total.tsx": `import { motion } from "framer-motion";
import { Card, CardContent, CardHeader, CardTitle } from "@/components/ui/card";

export function Total({ value }: { value: number }) {
  return (
    <Card>
      <CardHeader><CardTitle>Revenue</CardTitle></CardHeader>
      <CardContent><motion.p initial={{ opacity: 0 }} animate={{ opacity: 1 }}>Sum {value}</motion.p></CardContent>
    </Card>
  );
}
`,
  "components/Regions.jsx": `import { Table, TableBody, TableCell, TableRow } from "@/components/ui/table";

export default function Regions({ rows }) {
  return <Table><TableBody>{rows.map((row) => <TableRow key={row.region}><TableCell>{row.region}</TableCell><TableCell>{row.revenue}</TableCell></TableRow>)}</TableBody></Table>;
}
`,
  "labels.json": '{ "title": "Orders" }\n',
  "App.css": "h1 { color: rgb(200, 0, 0); }\n",
};

/** The arguments of `create_artifact`. */
export const APP = {
  artifact_type: "react",
  title: "Orders",
  files: Object.entries(FILES).map(([path, content]) => ({ path, content })),
  data: { regions: "SELECT Region AS region, sum(Revenue) AS revenue FROM orders GROUP BY Region ORDER BY Region" },
};
