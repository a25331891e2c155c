import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/**
 * The program that an environment variable names, or else the first of `names` that is installed.
 * @param {string} variable
 * @param {string[]} names
 * @returns {string}
 */
export function findBrowser(variable, names) {
  const directories = ["", ...(process.env.PATH ?? "").split(delimiter)];
  const candidates = names.flatMap((name) => directories.map((directory) => join(directory, name)));
  const found = process.env[variable] ?? candidates.find((path) => existsSync(path));
  if (!found) throw new Error(`Install ${names[0]}, or set ${variable} to the program's path.`);
  return found;
}

export const launchOptions = {
  executablePath: findBrowser("CHROMIUM", [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
  ]),
  args: ["--disable-gpu", "--disable-quic"],
};
