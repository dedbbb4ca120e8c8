// Reads the main thread's work, and prints figures. With BENCH_TRACES=folder it also saves traces for DevTools.
import path from "node:path";
import type { CDPSession, Page } from "@playwright/test";

export function report(label: string, figure: string): void {
  console.log(`${label}: ${figure}`);
}

export const ms = (milliseconds: number): string => `${Math.round(milliseconds)} ms`;
export const kb = (bytes: number): string => `${(bytes / 1000).toFixed(1)} KB`;

export async function metrics(session: CDPSession): Promise<Record<string, number>> {
  const { metrics } = await session.send("Performance.getMetrics");
  return Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
}

/** Starts a clock, and gives a function that reads the milliseconds of each kind of work since. */
async function clock(page: Page, timeDomain: "timeTicks" | "threadTicks"): Promise<() => Promise<Record<string, number>>> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain });
  const start = await metrics(session);
  return async () => {
    const end = await metrics(session);
    await session.detach();
    return Object.fromEntries(Object.keys(end).map((name) => [name, (end[name] - start[name]) * 1000]));
  };
}

export async function traced<T>(page: Page, label: string, action: () => Promise<T>): Promise<T> {
  const [folder, browser] = [process.env.BENCH_TRACES, page.context().browser()];
  if (!folder || !browser) return action();
  const categories = ["devtools.timeline", "disabled-by-default-devtools.timeline"];
  await browser.startTracing(page, { path: path.join(folder, `${label.replace(/\W+/g, "-")}.json`), categories });
  try {
    return await action();
  } finally {
    await browser.stopTracing();
  }
}

/**
 * Prints how busy the main thread is during `action`. On a loaded machine only the CPU times hold.
 * A search by role runs on that thread too, so `action` should wait with `until`.
 */
export async function measure(page: Page, label: string, action: () => Promise<void>): Promise<void> {
  await traced(page, label, async () => {
    const longTasks = await page.evaluateHandle(() => {
      const durations: number[] = [];
      const keep = (tasks: PerformanceEntry[]) => durations.push(...tasks.map((task) => task.duration));
      const observer = new PerformanceObserver((list) => keep(list.getEntries()));
      observer.observe({ type: "longtask" });
      return () => {
        keep(observer.takeRecords());
        observer.disconnect();
        return durations;
      };
    });
    const [readWall, readCpu] = [await clock(page, "timeTicks"), await clock(page, "threadTicks")];
    await action();
    await painted(page);
    const [wall, cpu, long] = [await readWall(), await readCpu(), await longTasks.evaluate((stop) => stop())];

    const share = (time: number) => `${((100 * time) / wall.Timestamp).toFixed(1)}%`;
    const parts = `script ${ms(cpu.ScriptDuration)}, style ${ms(cpu.RecalcStyleDuration)}, layout ${ms(cpu.LayoutDuration)}`;
    report(`${label}, main thread busy`, `${share(wall.TaskDuration)} of ${ms(wall.Timestamp)}`);
    report(`${label}, main thread CPU`, `${share(cpu.TaskDuration)}, ${ms(cpu.TaskDuration)} (${parts})`);
    report(`${label}, longest task`, long.length ? `${ms(Math.max(...long))} (${long.length} over 50 ms)` : "none over 50 ms");
  });
}

/** Waits until something matches a CSS selector, at next to no cost to the page. */
export function until(page: Page, selector: string): Promise<void> {
  return page.evaluate(async (selector) => {
    while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 50));
  }, selector);
}

export function painted(page: Page): Promise<void> {
  return page.evaluate(() => new Promise<void>((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
}
