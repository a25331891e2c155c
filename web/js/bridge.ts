// What the Rust side may ask of the page. Its declaration there is web/src/host/bridge.rs.
import { perform } from "./jobs.ts";
import { loadModule } from "./modules.ts";

type Listener = (kind: string, data: unknown) => void;

export class Bridge {
  runAddon(name: string, request: Uint8Array, listener: Listener): AbortController {
    const controller = new AbortController();
    const tell: Listener = (kind, data) => {
      if (!controller.signal.aborted) listener(kind, data);
    };
    loadModule(name)
      .then((module) =>
        perform({ kind: "addon", name, module, request }, controller.signal, (u) => tell(u.kind, u.data)),
      )
      .catch((error: Error) => tell("failed", error.message));
    return controller;
  }
}
