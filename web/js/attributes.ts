// What an element's attributes and children ask for. docs/element.md describes them.
import { holdsDocument } from "./link.ts";
import type { Embed } from "./modules.ts";
import type { Source } from "./sources.ts";
import { isDark } from "./theme.ts";

/** In the order in which they are applied. */
export const INPUTS = ["snapshot", "scenario", "workload", "calculator"] as const;
export type Input = (typeof INPUTS)[number];

const ENVELOPE = ["cpu", "memory", "replicas", "cpu-ratio", "memory-ratio"];
const LOOKS = ["compact", "theme", "panels", "controls"];

/** Those that the iframe form takes from its address. */
export const FRAME_ATTRIBUTES = [...INPUTS.map((input) => `${input}-src`), "scenario", ...ENVELOPE, ...LOOKS];
export const ATTRIBUTES = [...FRAME_ATTRIBUTES, "standalone", "storage-key"];

export function sourcesOf(element: Element, input: Input): Source[] {
  const addresses = element.getAttribute(`${input}-src`)?.split(/\s+/).filter(Boolean) ?? [];
  const texts = [...element.querySelectorAll(`:scope > [data-nodefit="${input}"]`)].map(textOf);
  if (input === "scenario") texts.push(element.getAttribute("scenario") ?? "");
  return [
    ...addresses.map((url) => ({ url })),
    ...texts.filter((text) => text.trim()).map((content) => ({ name: `inline ${input}`, content })),
  ];
}

/** A wrong guess costs only a larger or a later download. */
export function embedKindsOf(element: Element): Embed[] {
  const has = (input: Input): boolean => sourcesOf(element, input).length > 0;
  const isYaml = (source: Source): boolean =>
    "url" in source ? /\.ya?ml\b/.test(source.url) : /^\s*apiVersion:/m.test(String(source.content));
  const kinds: Embed[] = [has("calculator") ? (has("snapshot") ? "calculator-and-cluster" : "calculator") : "json"];
  if (
    has("scenario") ||
    storageKeyOf(element) !== null ||
    (element.hasAttribute("framed") && holdsDocument(location.hash))
  )
    kinds.push("scenario");
  // Beside JSON, a snapshot's YAML is another platform's settings.
  const inYaml = (input: Input): boolean => has(input) && sourcesOf(element, input).every(isYaml);
  if (inYaml("snapshot") || inYaml("workload")) kinds.push("yaml");
  return kinds;
}

function textOf(child: Element): string {
  return (child instanceof HTMLTemplateElement ? child.content : child).textContent ?? "";
}

/** Name and value of each attribute that sets a part of the envelope. */
export function envelopeOf(element: Element): [string, string][] {
  return ENVELOPE.flatMap((name): [string, string][] => {
    const value = element.getAttribute(name);
    return value ? [[name, value]] : [];
  });
}

/** The JSON that `Options` in web/src/host/options.rs reads. */
export function optionsOf(element: Element): string {
  const words = (name: string): string[] | undefined => element.getAttribute(name)?.split(/[\s,]+/);
  return JSON.stringify({
    standalone: element.hasAttribute("standalone"),
    // React and Vue write a false flag as text.
    compact: ![null, "false"].includes(element.getAttribute("compact")),
    dark: isDark(element),
    awaits_cluster: sourcesOf(element, "snapshot").length > 0,
    awaits_calculator: sourcesOf(element, "calculator").length > 0,
    keeps_work: storageKeyOf(element) !== null,
    panels: words("panels"),
    controls: words("controls"),
  });
}

/** An embed stores nothing in its host's origin unless it is asked to. */
export function storageKeyOf(element: Element): string | null {
  return element.getAttribute("storage-key") ?? (element.hasAttribute("standalone") ? "planner" : null);
}
