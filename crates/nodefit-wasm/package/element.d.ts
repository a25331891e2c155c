import type { Report } from "./types.js";

export interface NodefitPlannerElement extends HTMLElement {
  /** The current report, or null while there is none. */
  readonly report: Report | null;
}

declare global {
  interface HTMLElementTagNameMap {
    "nodefit-planner": NodefitPlannerElement;
  }

  interface GlobalEventHandlersEventMap {
    "nodefit-report": CustomEvent<Report | null>;
  }
}
