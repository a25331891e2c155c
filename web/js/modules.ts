// Fetches and compiles each wasm module once, however many planners are on the page.
import { isSplit } from "#generated";

/** The planner's functions that a first verdict does not usually need: see crates/xtask/src/wasm/split.rs. */
const REST = "planner-rest";

/** Where this build keeps its files: beside the script, among a bundler's assets, or inside the page. */
export interface Distribution {
  urlOf(name: string): URL | string;
  /** For a module that cannot be fetched from its address. */
  fetchModule?(name: string): Response;
  /** The script that an embed loads, if it has an address. */
  scriptUrl?: string;
}

let distribution: Distribution;
const compiled = new Map<string, Promise<WebAssembly.Module>>();
let rest: WebAssembly.Module | undefined;
let split: Split | undefined;

/** The planner is split in several ways, each with the first part that suits one kind of embed. */
export type Split = "planner" | "yaml" | "calculator";

/** The first element on a page decides for all. */
export function chooseSplit(suited: Split): void {
  split ??= isSplit ? suited : "planner";
}

function fileOf(name: string): string {
  return name.replace("planner", split ?? "planner");
}

export function useDistribution(chosen: Distribution): void {
  distribution = chosen;
}

export function scriptUrl(): string | undefined {
  return distribution.scriptUrl;
}

export function loadModule(name: string): Promise<WebAssembly.Module> {
  let module = compiled.get(name);
  if (!module) {
    module = compile(fileOf(name));
    compiled.set(name, module);
    module.then(
      (loaded) => {
        if (name === REST) rest = loaded;
      },
      () => compiled.delete(name),
    );
  }
  return module;
}

export async function loadRest(): Promise<void> {
  if (isSplit && !rest) await loadModule(REST);
}

/** The planner, with its rest if that is here already. */
export async function plannerModules(): Promise<Record<string, WebAssembly.Module>> {
  return { planner: await loadModule("planner"), ...(rest && { [REST]: rest }) };
}

/**
 * For a planner that needs its rest in the middle of a call, and so cannot wait. It is rare, since the rest is
 * fetched as soon as the reader comes near.
 */
export function restAtOnce(): WebAssembly.Module {
  if (rest) return rest;
  const request = new XMLHttpRequest();
  request.open("GET", distribution.urlOf(fileOf(REST)), false);
  // A blocking request can only give text. This encoding keeps each byte in a character's low eight bits.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  rest = new WebAssembly.Module(bytesOf(request.responseText));
  return rest;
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
