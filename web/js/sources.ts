// Input by any route: a file, pasted text or an address.
import { messageOf } from "./modules.ts";
import type { Piece } from "./runner.ts";

export type Source = { name: string; content: Blob | string } | { url: string };

export async function toPiece(source: Source, signal: AbortSignal): Promise<Piece> {
  if ("content" in source) {
    const { name, content } = source;
    return { name, blob: typeof content === "string" ? new Blob([content]) : content };
  }
  try {
    const response = await fetch(source.url, { signal });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return { name: source.url.replace(/[?#].*/, "").replace(/.*\//, "") || source.url, blob: await response.blob() };
  } catch (error) {
    throw new Error(`${source.url} could not be loaded (${messageOf(error)}).`);
  }
}
