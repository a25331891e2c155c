// Usage: node rehearse.js SCRIPT INSTRUMENTED_WASM
// Takes many embeds to their first verdict in a simulated page, and prints the numbers of the wasm functions that ran.
// Those functions are what an embed downloads first: see crates/xtask/src/wasm/split.rs.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
import { gunzipSync } from "node:zlib";
import { Window } from "happy-dom";

const [script = "", wasm = ""] = process.argv.slice(2);
const RECORDINGS = "tests/recordings/kubernetes";
const SHOWCASE = `${RECORDINGS}/showcase`;
const PATIENCE_MS = 60_000;
/** Long enough for the work that the app puts off until after a frame. */
const AFTERWARDS_MS = 400;

/** @returns {string[]} the attributes of each embed */
function embeds() {
  const list = [
    "",
    "compact",
    `snapshot-src="${SHOWCASE}/snapshot.json.gz" cpu="500m" memory="1Gi" replicas="3" cpu-ratio="1.5"`,
    `scenario-src="tests/formats/document-1.json"`,
  ];
  for (const example of readdirSync("examples", { recursive: true, encoding: "utf8" })) {
    if (example.endsWith("calculator.yaml")) list.push(`compact calculator-src="examples/${example}"`);
  }
  for (const name of readdirSync(RECORDINGS).sort()) {
    for (const form of ["snapshot.json", "snapshot.yaml", "describe.txt"]) {
      if (!existsSync(`${RECORDINGS}/${name}/${form}.gz`)) continue;
      const snapshot = `snapshot-src="${RECORDINGS}/${name}/${form}"`;
      list.push(snapshot, `${snapshot} workload-src="${RECORDINGS}/${name}/workload.yaml"`);
    }
  }
  return list;
}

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
      const path = String(url).endsWith("nodefit-planner.wasm") ? wasm : String(url).replace("http://localhost/", "");
      const addon = wasm.replace("rehearsal.wasm", path);
      const found = [path, addon].find((candidate) => existsSync(candidate));
      return new Response(found ? readFileSync(found) : gunzipSync(readFileSync(`${path}.gz`)));
    },
  });
  Object.defineProperty(Window, Symbol.hasInstance, { value: () => true });
  Object.assign(window.HTMLElement.prototype, { attachInternals: () => ({}) });
}

/** @returns {Uint8Array} a flag for each function, set when it runs */
function watchFunctions() {
  const flags = new Uint8Array(1 << 20);
  /** @type {(number: number) => void} */
  const ran = (number) => {
    flags[number] = 1;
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
  await new Promise((resolve, reject) => {
    const giveUp = () => reject(new Error(`no verdict from <nodefit-planner ${attributes}>`));
    const patience = setTimeout(giveUp, PATIENCE_MS);
    holder.addEventListener("nodefit-report", (event) => {
      clearTimeout(patience);
      resolve(/** @type {CustomEvent} */ (event).detail);
    });
    holder.innerHTML = `<nodefit-planner ${attributes}></nodefit-planner>`;
  });
  setTimeout(() => holder.remove(), AFTERWARDS_MS);
}

simulatePage();
const flags = watchFunctions();
runInThisContext(readFileSync(script, "utf8"));
for (const attributes of embeds()) await show(attributes);
await new Promise((resolve) => setTimeout(resolve, 3 * AFTERWARDS_MS));
process.stdout.write(JSON.stringify([...flags.keys()].filter((number) => flags[number])), () => process.exit());
