// The frame's first script. Its job is in the page, or comes from the app.
import { listen, on, send } from "../channel";
import { describe } from "../describe";
import type { Job } from "../protocol";
import { report } from "../report";
import { run } from "../run";
import { dataOf, isSealedWhole } from "../tables";

function start(job: Job): void {
  void run(job)
    .catch((thrown) => report("error", describe(thrown)))
    .then(() => send({ type: "loaded" }));
}

/** Nobody is asked at a thumbnail, so it has rows only where they cannot get out. The page cannot read them from here. */
function takeEmbedded(element: HTMLElement): Job {
  const { tables, ...job } = JSON.parse(element.textContent) as Job & { tables?: string };
  element.textContent = "";
  return tables ? { ...job, data: dataOf(tables, isSealedWhole()) } : job;
}

const embedded = document.getElementById("tandem-job");
if (embedded) {
  start(takeEmbedded(embedded));
} else {
  on("job", ({ job }) => start(job));
  on("ping", () => send({ type: "pong" }));
  listen();
  send({ type: "ready" });
}
