// Measurements that run inside the page. Playwright sends each function's text, so none may use anything outside it.

/**
 * Makes `globalThis.peakHeaps()` give the page's wasm memory plus the most that any worker had, in bytes,
 * and `pageHeap()` the first alone.
 * @returns {void}
 */
export function watchHeaps() {
  /** @returns {() => number} */
  function track() {
    /** @type {WebAssembly.Memory[]} */
    const memories = [];
    WebAssembly.instantiate = new Proxy(WebAssembly.instantiate, {
      async apply(instantiate, self, options) {
        const instance = await Reflect.apply(instantiate, self, options);
        memories.push(instance.exports.memory);
        return instance;
      },
    });
    return () => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0);
  }
  const pageHeap = track();
  let workerHeap = 0;
  const prelude = `{
    const heap = (${track})(), post = postMessage;
    postMessage = (update) => post(update?.kind ? { ...update, heap: heap() } : update);
  }`;
  const createUrl = URL.createObjectURL;
  URL.createObjectURL = (blob) =>
    createUrl(new Blob([prelude, /** @type {Blob} */ (blob)], { type: "text/javascript" }));
  globalThis.Worker = class extends Worker {
    /** @param {string | URL} url */
    constructor(url) {
      super(url);
      this.addEventListener("message", ({ data }) => {
        workerHeap = Math.max(workerHeap, data?.heap ?? 0);
      });
    }
  };
  Object.assign(globalThis, { pageHeap, peakHeaps: () => (workerHeap > 0 ? pageHeap() + workerHeap : NaN) });
}

/**
 * Makes `globalThis.opened` resolve with the milliseconds from the input's change to the new verdict, painted.
 * @param {Element} fileInput
 * @returns {void}
 */
export function timeOpening(fileInput) {
  const opened = new Promise((resolve) => {
    fileInput.addEventListener("change", ({ timeStamp }) => {
      const painted = () => resolve(performance.now() - timeStamp);
      document.addEventListener("nodefit-report", () => requestAnimationFrame(() => setTimeout(painted)));
    });
  });
  Object.assign(globalThis, { opened });
}

/**
 * Drags a slider there and back, a step a frame. For each step that moves the thumb, gives the milliseconds from its
 * input event, sent as a frame begins, to the end of the paint that shows its answer.
 * @param {HTMLInputElement} slider
 * @returns {Promise<number[]>}
 */
export async function drag(slider) {
  const STEPS = 60;
  const [low, high, origin] = [Number(slider.min), Number(slider.max), Number(slider.value)];
  const frame = () => new Promise(requestAnimationFrame);
  const painted = () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = resolve;
      port2.postMessage(null);
    });
  /** @type {(position: number) => Promise<number | undefined>} */
  const move = async (position) => {
    await frame();
    if (position === Number(slider.value)) return undefined;
    const answered = new Promise((resolve) => document.addEventListener("nodefit-report", resolve, { once: true }));
    // It is queued ahead of any task that the render puts off.
    const paint = painted().then(() => Promise.race([answered, "late"]));
    const start = performance.now();
    slider.value = String(position);
    slider.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    // An answer that comes in a later task has missed this frame's paint.
    if ((await paint) === "late") await answered.then(frame).then(painted);
    return performance.now() - start;
  };
  const times = [];
  for (let step = 1; step <= 2 * STEPS; step++) {
    const time = await move(Math.round(low + ((high - low) * Math.abs(STEPS - step)) / STEPS));
    if (time !== undefined) times.push(time);
  }
  await move(origin);
  if (times.length < STEPS / 2) throw new Error(`only ${times.length} steps moved the thumb`);
  return times;
}

/**
 * Makes `globalThis.longestPause()` give the most milliseconds that have passed between two frames since.
 * @returns {void}
 */
export function watchPauses() {
  let [longest, last] = [0, performance.now()];
  const onFrame = () => {
    const now = performance.now();
    [longest, last] = [Math.max(longest, now - last), now];
    requestAnimationFrame(onFrame);
  };
  requestAnimationFrame(onFrame);
  Object.assign(globalThis, { longestPause: () => longest });
}
