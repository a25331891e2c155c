import { glues, styles } from "#generated";
import { Bridge } from "./bridge.ts";
import { loadModule } from "./modules.ts";
import type { Planner } from "./wasm.ts";

const sheet = new CSSStyleSheet();
sheet.replaceSync(styles);

export class PlannerElement extends HTMLElement {
  static observedAttributes = ["standalone", "compact", "theme", "panels", "controls"];
  readonly #root = document.createElement("div");
  #planner: Planner | undefined;
  #started = false;

  constructor() {
    super();
    const shadow = this.attachShadow({ mode: "open" });
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.#root);
  }

  async connectedCallback(): Promise<void> {
    if (this.#started) return;
    this.#started = true;
    const glue = glues.planner?.();
    if (!glue) return;
    await glue({ module_or_path: await loadModule("planner") });
    this.#planner = new glue.Planner(this.#root, new Bridge(), this.#options());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.attributeChangedCallback());
  }

  attributeChangedCallback(): void {
    this.#planner?.setOptions(this.#options());
  }

  #options(): string {
    const words = (name: string): string[] | undefined => this.getAttribute(name)?.split(/[\s,]+/);
    return JSON.stringify({
      standalone: this.hasAttribute("standalone"),
      compact: this.hasAttribute("compact"),
      dark: (this.getAttribute("theme") ?? (matchMedia("(prefers-color-scheme: dark)").matches && "dark")) === "dark",
      panels: words("panels"),
      controls: words("controls"),
    });
  }
}
