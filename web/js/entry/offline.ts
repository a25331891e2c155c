// dist/nodefit-offline.html: each wasm module is in the page, gzipped, in base64.
import { define } from "../element.ts";
import { inflate } from "../link.ts";

define({
  fetchModule: async (name) =>
    new Response(inflate(document.getElementById(`nodefit-${name}.wasm`)?.textContent ?? "", "gzip")),
});
