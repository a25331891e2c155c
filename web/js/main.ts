import { PlannerElement } from "./element.ts";

if (!customElements.get("nodefit-planner")) customElements.define("nodefit-planner", PlannerElement);
