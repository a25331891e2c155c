// `<nodefit-planner>`: ties a session's life to the element's time in a page.
import { styles } from "#generated";
import { ATTRIBUTES, embedKindsOf, FRAME_ATTRIBUTES } from "./attributes.ts";
import { type Distribution, messageOf, prepare, useDistribution } from "./modules.ts";
import { Session } from "./session.ts";

const TAG = "nodefit-planner";
/** An element that is back in the page this soon was moved, not removed. */
const MOVE_MS = 250;

export function define(distribution: Distribution): void {
  if (customElements.get(TAG)) return;
  useDistribution(distribution);
  customElements.define(TAG, PlannerElement);
}

let sheet: CSSStyleSheet | undefined;

class PlannerElement extends HTMLElement {
  static observedAttributes = ATTRIBUTES;
  readonly #shadow = this.attachShadow({ mode: "open" });
  readonly #internals = this.attachInternals();
  readonly #children = new MutationObserver(() => this.#session?.refresh());
  #session: Session | undefined;
  #removal: number | undefined;

  /** The current report, or null while there is none. */
  get report(): unknown {
    return this.#session?.report() ?? null;
  }

  connectedCallback(): void {
    clearTimeout(this.#removal);
    if (this.#session) this.#session.refresh();
    else this.#start();
  }

  disconnectedCallback(): void {
    this.#removal = setTimeout(() => this.#stop(), MOVE_MS);
  }

  attributeChangedCallback(name: string): void {
    if (this.#session && (name === "standalone" || name === "storage-key")) this.#start();
    else this.#session?.refresh();
  }

  async #start(): Promise<void> {
    this.#stop();
    if (!this.isConnected) return;
    if (this.hasAttribute("framed")) this.#takeAttributesFromUrl();

    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(styles);
    }
    // A strict content security policy drops <style> elements, but not adopted sheets.
    this.#shadow.adoptedStyleSheets = [sheet];
    const root = this.#shadow.appendChild(document.createElement("div"));
    const fail = (message: string): void => {
      root.replaceWith(Object.assign(document.createElement("p"), { role: "alert", textContent: message }));
    };
    const session = new Session(this, {
      fail,
      restart: () => this.#session === session && this.#start(),
      looksChanged: (dark) => this.#internals.states?.[dark ? "add" : "delete"]("dark"),
    });
    this.#session = session;
    try {
      await documentParsed();
      await prepare(this.hasAttribute("standalone") ? "standalone" : embedKindsOf(this));
      this.#children.observe(this, { childList: true, characterData: true, subtree: true });
      await session.start(root);
    } catch (error) {
      fail(`nodefit could not start. ${messageOf(error)}`);
    }
  }

  #stop(): void {
    this.#children.disconnect();
    this.#session?.stop();
    this.#session = undefined;
    this.#shadow.replaceChildren();
  }

  #takeAttributesFromUrl(): void {
    for (const [name, value] of new URLSearchParams(location.search)) {
      if (FRAME_ATTRIBUTES.includes(name)) this.setAttribute(name, value);
    }
  }
}

/** Until then, an element's children may not have arrived. */
function documentParsed(): Promise<unknown> | undefined {
  if (document.readyState !== "loading") return undefined;
  return new Promise((resolve) => document.addEventListener("readystatechange", resolve, { once: true }));
}
