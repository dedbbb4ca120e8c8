// The frame's first script. Its job is in the page, or comes from the app.
import { listen, on, send } from "../channel";
import { describe } from "../describe";
import type { Job } from "../protocol";
import { report } from "../report";
import { run } from "../run";

function start(job: Job): void {
  void run(job)
    .catch((thrown) => report("error", describe(thrown)))
    .then(() => send({ type: "loaded" }));
}

const embedded = document.getElementById("tandem-job")?.textContent;
if (embedded) {
  start(JSON.parse(embedded) as Job);
} else {
  on("job", ({ job }) => start(job));
  on("ping", () => send({ type: "pong" }));
  listen();
  send({ type: "ready" });
}
