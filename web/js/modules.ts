// Fetches and compiles each wasm module once, however many planners are on the page.

const scriptUrl = (document.currentScript as HTMLScriptElement | null)?.src || document.baseURI;
const compiled = new Map<string, Promise<WebAssembly.Module>>();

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
  const url = new URL(`nodefit-${name}.wasm`, scriptUrl);
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} could not be loaded (HTTP ${response.status})`);
  // Not every static server knows the media type that streaming compilation insists on.
  return response.headers.get("content-type") === "application/wasm"
    ? WebAssembly.compileStreaming(response)
    : WebAssembly.compile(await response.arrayBuffer());
}
