// Fetches and compiles each wasm module once, however many planners are on the page.
// An embed gets the planner in parts: see crates/xtask/src/wasm/split.rs.
import { embeds, partCount, partStamp } from "#generated";

/** Where this build keeps its files: beside the script, among a bundler's assets, or inside the page. */
export interface Distribution {
  urlOf(name: string): URL | string;
  /** For a module that cannot be fetched from its address. */
  fetchModule?(name: string): Response;
  /** The script that an embed loads, if it has an address. */
  scriptUrl?: string;
}

/** The kinds of embed that attributes can tell apart. crates/xtask/src/wasm/parts.rs lists them all. */
export type Embed = "json" | "scenario" | "yaml" | "calculator" | "calculator-and-cluster";

let distribution: Distribution;
const compiled = new Map<string, Promise<WebAssembly.Module>>();
/** By part number. */
const parts: WebAssembly.Module[] = [];
let isWhole: boolean | undefined;

export function useDistribution(chosen: Distribution): void {
  distribution = chosen;
}

export function scriptUrl(): string | undefined {
  return distribution.scriptUrl;
}

export function loadModule(name: string): Promise<WebAssembly.Module> {
  let module = compiled.get(name);
  if (!module) {
    module = compile(name);
    compiled.set(name, module);
    module.catch(() => compiled.delete(name));
  }
  return module;
}

/** Loads what an element needs to start. The first on a page decides for all whether the planner comes whole. */
export async function prepare(kinds: Embed[] | "standalone"): Promise<void> {
  isWhole ??= kinds === "standalone" || partCount === 0;
  if (isWhole) await loadModule("planner");
  else await (kinds === "standalone" ? loadRest() : loadParts(kinds.flatMap((kind) => embeds[kind] ?? [])));
}

/** The planner or its base, and the other parts that are here already. */
export async function planner(): Promise<{ name: string; module: WebAssembly.Module; parts: WebAssembly.Module[] }> {
  const name = isWhole ? "planner" : "part-0";
  return { name, module: await loadModule(name), parts };
}

export async function loadRest(): Promise<void> {
  if (!isWhole) await loadParts([...Array(partCount).keys()]);
}

/** Also loads the parts that every embed which needs this one goes on to need. */
export function loadPart(number: number): Promise<void> {
  const [first = [number], ...others] = Object.values(embeds).filter((needs) => needs.includes(number));
  return loadParts(first.filter((part) => others.every((needs) => needs.includes(part))));
}

async function loadParts(numbers: number[]): Promise<void> {
  await Promise.all(
    numbers.map(async (number) => {
      parts[number] ??= ofThisBuild(await loadModule(`part-${number}`));
    }),
  );
}

/**
 * For a planner that needs a part in the middle of a call, and so cannot wait. It is rare, since all are fetched as
 * soon as the reader comes near.
 */
export function partAtOnce(number: number): WebAssembly.Module {
  const loaded = parts[number];
  if (loaded) return loaded;
  const request = new XMLHttpRequest();
  request.open("GET", distribution.urlOf(`part-${number}`), false);
  // A blocking request can only give text. This encoding keeps each byte in a character's low eight bits.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  parts[number] = ofThisBuild(new WebAssembly.Module(bytesOf(request.responseText)));
  return parts[number];
}

function ofThisBuild(part: WebAssembly.Module): WebAssembly.Module {
  const names = [...WebAssembly.Module.imports(part), ...WebAssembly.Module.exports(part)];
  if (names.some(({ name }) => name === partStamp)) return part;
  throw new Error("Its files are from different builds. Reload the page.");
}

export function bytesOf(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

async function compile(name: string): Promise<WebAssembly.Module> {
  try {
    const response = distribution.fetchModule?.(name) ?? (await fetch(distribution.urlOf(name)));
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    // Not every static server knows the media type that streaming compilation insists on.
    return response.headers.get("content-type") === "application/wasm"
      ? await WebAssembly.compileStreaming(response)
      : await WebAssembly.compile(await response.arrayBuffer());
  } catch (error) {
    throw new Error(`nodefit-${name}.wasm could not be loaded: ${messageOf(error)}`);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
