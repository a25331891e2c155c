// Works a large cluster's report out between frames, so that a listener's reading it does not hold the page.
import { pause } from "./jobs.ts";
import type { ReportInSteps } from "./wasm.ts";

/** Long enough for a slider to have come to rest. */
const WAIT_MS = 300;

/** Gives the report in JSON, or nothing if it is out of date before it is done. */
export async function finishReport(work: ReportInSteps, isCurrent: () => boolean): Promise<string | undefined> {
  const wait = (): Promise<unknown> => new Promise((resolve) => setTimeout(resolve, WAIT_MS));
  try {
    let json: string | undefined;
    await wait();
    while (isCurrent() && json === undefined) {
      if (work.mustWait()) await wait();
      else json = work.step();
      await pause();
    }
    return isCurrent() ? json : undefined;
  } finally {
    work.free();
  }
}
