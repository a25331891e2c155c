// Light or dark, as the host page is. Every docs theme marks its mode differently, but all set the text's colour.

const listeners = new Set<() => void>();
const systemDark = matchMedia("(prefers-color-scheme: dark)");
const notify = (): void => {
  for (const listener of listeners) listener();
};
const observer = new MutationObserver(notify);
let probe: CanvasRenderingContext2D | null | undefined;

export function isDark(element: Element): boolean {
  const theme = element.getAttribute("theme");
  if (theme === "dark" || theme === "light") return theme === "dark";
  if (theme === "system") return systemDark.matches;
  const parent = element.parentElement ?? (element.getRootNode() as ShadowRoot).host ?? document.body;
  return isLight(getComputedStyle(parent).color);
}

/** Painting a pixel is the one way to read every colour syntax. */
function isLight(color: string): boolean {
  probe ??= document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  if (!probe) return systemDark.matches;
  probe.globalCompositeOperation = "copy";
  probe.fillStyle = color;
  probe.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = probe.getImageData(0, 0, 1, 1).data;
  return 0.299 * red + 0.587 * green + 0.114 * blue > 140;
}

/** Calls `listener` whenever the page's mode may have changed, until `signal` aborts. */
export function watchTheme(listener: () => void, signal: AbortSignal): void {
  listeners.add(listener);
  for (const element of [document.documentElement, document.body]) observer.observe(element, { attributes: true });
  systemDark.addEventListener("change", listener, { signal });
  // A theme that fades has its old colour at first.
  document.addEventListener("transitionend", (event) => event.propertyName === "color" && listener(), { signal });
  signal.addEventListener("abort", () => {
    listeners.delete(listener);
    if (listeners.size === 0) observer.disconnect();
  });
}
