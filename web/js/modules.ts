// Fetches and compiles each wasm module once, however many planners are on the page.

/** Where this build keeps its files: beside the script, among a bundler's assets, or inside the page. */
export interface Distribution {
  fetchModule(name: string): Promise<Response>;
  /** The script that an embed loads, if it has an address. */
  scriptUrl?: string;
}

let distribution: Distribution;
const compiled = new Map<string, Promise<WebAssembly.Module>>();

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

async function compile(name: string): Promise<WebAssembly.Module> {
  try {
    const response = await distribution.fetchModule(name);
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
