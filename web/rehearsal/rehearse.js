// Usage: node rehearse.js SCRIPT INSTRUMENTED_WASM
// Takes many embeds to their first answer in a simulated page, and prints the numbers of the wasm functions that ran
// in each scene. crates/xtask/src/wasm/parts.rs groups them into what each kind of embed downloads.
import { existsSync, readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
import { gunzipSync } from "node:zlib";
import { Window } from "happy-dom";
import { SCENES } from "./scenes.js";

const [script = "", wasm = ""] = process.argv.slice(2);

const PATIENCE_MS = 60_000;
/** Longer than the app puts off its advice on a small cluster. */
const QUIET_MS = 25;
const SLOW_STEP_MS = 20;

/**
 * Gives Node.js the parts of a browser that it lacks. Requests are answered from the repository's files.
 * @returns {void}
 */
function simulatePage() {
  const window = new Window({ url: "http://localhost/" });
  for (const [name, value] of Object.entries(window)) {
    if (!(name in globalThis) && name !== "Worker") Object.assign(globalThis, { [name]: value });
  }
  const { document, Event, CustomEvent, EventTarget } = window;
  Object.assign(globalThis, {
    document,
    Event,
    CustomEvent,
    EventTarget,
    Window,
    getComputedStyle: window.getComputedStyle.bind(window),
    matchMedia: window.matchMedia.bind(window),
    requestAnimationFrame: window.requestAnimationFrame.bind(window),
    /** @type {(url: URL | string) => Promise<Response>} */
    fetch: async (url) => {
      // The planner goes on with its sample while a scenario is on its way.
      if (/document/.test(String(url))) await quiet();
      const path = String(url).endsWith("nodefit-planner.wasm") ? wasm : String(url).replace("http://localhost/", "");
      return new Response(existsSync(path) ? readFileSync(path) : gunzipSync(readFileSync(`${path}.gz`)));
    },
  });
  Object.defineProperty(Window, Symbol.hasInstance, { value: () => true });
  Object.assign(window.HTMLElement.prototype, { attachInternals: () => ({}) });
}

let isQuiet = false;

/** @returns {Promise<void>} */
async function quiet() {
  do {
    isQuiet = true;
    await new Promise((resolve) => setTimeout(resolve, QUIET_MS));
  } while (!isQuiet);
}

/** @returns {Uint8Array} a flag for each function, set when it runs */
function watchFunctions() {
  const flags = new Uint8Array(1 << 20);
  /** @type {(number: number) => void} */
  const ran = (number) => {
    flags[number] = 1;
    isQuiet = false;
  };
  WebAssembly.instantiate = new Proxy(WebAssembly.instantiate, {
    apply: (instantiate, _, [module, imports]) => instantiate(module, { ...imports, split: { ran } }),
  });
  return flags;
}

/**
 * @param {string} attributes
 * @returns {Promise<void>}
 */
async function show(attributes) {
  const holder = document.body.appendChild(document.createElement("div"));
  const shown = () => holder.firstElementChild?.shadowRoot?.textContent ?? "";
  await new Promise((resolve, reject) => {
    const giveUp = () => reject(new Error(`no verdict from <nodefit-planner ${attributes}>: ${shown()}`));
    const patience = setTimeout(giveUp, PATIENCE_MS);
    holder.addEventListener("nodefit-report", () => {
      clearTimeout(patience);
      resolve(undefined);
    });
    holder.innerHTML = `<nodefit-planner ${attributes}></nodefit-planner>`;
  });
  // Work that is put off takes longer on a busy machine, so it is waited for and not timed.
  do await quiet();
  while (holder.firstElementChild?.shadowRoot?.querySelector("progress"));
  holder.firstElementChild?.setAttribute("theme", "dark");
  await quiet();
  const problem = shown().match(/.*could not be (loaded|opened).*/);
  if (problem) throw new Error(`<nodefit-planner ${attributes}>: ${problem[0]}`);
  holder.remove();
}

/**
 * Code that yields or reports progress after some milliseconds runs only on a slow machine, so this acts as one.
 * @param {string} attributes
 * @returns {Promise<void>}
 */
async function showSlowly(attributes) {
  const clocks = [Date, performance].map((clock) => ({ clock, now: clock.now }));
  let lost = 0;
  for (const { clock, now } of clocks) clock.now = () => now.call(clock) + SLOW_STEP_MS * lost++;
  await show(attributes);
  for (const { clock, now } of clocks) clock.now = now;
}

simulatePage();
const flags = watchFunctions();
runInThisContext(readFileSync(script, "utf8"));
/** @type {Record<string, number[]>} */
const ran = {};
for (const [scene, embeds] of Object.entries(SCENES)) {
  flags.fill(0);
  for (const attributes of embeds) await show(attributes);
  await showSlowly(embeds[0] ?? "");
  ran[scene] = [...flags.keys()].filter((number) => flags[number]);
}
process.stdout.write(JSON.stringify(ran), () => process.exit());
