// Usage: node rehearse.js SPLIT SCRIPT INSTRUMENTED_WASM
// Takes many embeds to their first verdict in a simulated page, and prints the numbers of the wasm functions that ran.
// Those functions are what an embed downloads first: see crates/xtask/src/wasm/split.rs.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { runInThisContext } from "node:vm";
import { gunzipSync } from "node:zlib";
import { Window } from "happy-dom";

const [kind = "", script = "", wasm = ""] = process.argv.slice(2);
const RECORDINGS = "tests/recordings/kubernetes";
const PATIENCE_MS = 60_000;
/** Longer than the app puts off its advice on a small cluster. */
const QUIET_MS = 25;

const ENVELOPE = `cpu="500m" memory="1Gi" replicas="3" cpu-ratio="1.5"`;

/** @type {(file: string) => string[]} */
const recordingsWith = (file) =>
  readdirSync(RECORDINGS)
    .map((name) => `${RECORDINGS}/${name}`)
    .filter((path) => existsSync(`${path}/${file}.gz`));

/** @type {(file: string) => string[]} */
const withWorkloads = (file) =>
  recordingsWith(file).map((path) => `snapshot-src="${path}/${file}" workload-src="${path}/workload.yaml"`);

/** @type {Record<string, string[]>} the attributes of each embed, by the split that it chooses */
const EMBEDS = {
  planner: [
    "",
    `compact snapshot-src="${RECORDINGS}/showcase/snapshot.json" ${ENVELOPE}`,
    `compact scenario-src="tests/formats/document-1.json"`,
    ...recordingsWith("snapshot.json").map((path) => `snapshot-src="${path}/snapshot.json"`),
  ],
  yaml: [
    ...recordingsWith("snapshot.yaml").map((path) => `compact snapshot-src="${path}/snapshot.yaml" ${ENVELOPE}`),
    ...withWorkloads("snapshot.yaml"),
    ...withWorkloads("snapshot.json"),
  ],
  calculator: readdirSync("examples", { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith("calculator.yaml"))
    .flatMap((file) => [`calculator-src="examples/${file}"`, `compact calculator-src="examples/${file}"`]),
};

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
      // The planner goes on with its sample while a calculator or scenario is on its way.
      if (/calculator|document/.test(String(url))) await quiet();
      const path = String(url).endsWith("nodefit-planner.wasm") ? wasm : String(url).replace("http://localhost/", "");
      const addon = join(dirname(wasm), path);
      const found = [path, addon].find((candidate) => existsSync(candidate));
      return new Response(found ? readFileSync(found) : gunzipSync(readFileSync(`${path}.gz`)));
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
  await new Promise((resolve, reject) => {
    const giveUp = () => reject(new Error(`no verdict from <nodefit-planner ${attributes}>`));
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
  holder.remove();
}

simulatePage();
const flags = watchFunctions();
runInThisContext(readFileSync(script, "utf8"));
for (const attributes of EMBEDS[kind] ?? []) await show(attributes);
process.stdout.write(JSON.stringify([...flags.keys()].filter((number) => flags[number])), () => process.exit());
