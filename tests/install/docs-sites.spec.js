import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expectAnswer, neighbour, type } from "../browser/support/embedding.js";
import { serve } from "../browser/support/server.js";
import { expect, root } from "../browser/support/test.js";
import { run, test } from "./support.js";

const CALCULATOR = join(root, "examples/mimir/calculator.yaml");

async function visit(page, allowed, directory) {
  const site = await serve(directory, "/guide/");
  allowed.origins.push(site.origin);
  page.on("close", () => site.close());
  await page.goto(site.url);
}

/** A million series take 3 ingesters, and two million take 6. The nodes to buy come from an add-on in a worker. */
async function useCalculator(scope) {
  const ingesters = scope
    .getByRole("row", { name: /^ingester/ })
    .getByRole("cell")
    .nth(1);
  await expect(scope.getByRole("list", { name: "Working" })).toContainText("37.5 GB");
  await expect(ingesters).toHaveText("3");
  await type(scope, "Active series", "2M");
  await expect(ingesters).toHaveText("6");
  await expect(scope.getByText(/\d+ (x|×) \w+\.\w*large/).first()).toBeVisible();
}

test("the calculator works in a MkDocs build, and follows its dark mode", async ({ page, project, allowed }) => {
  const directory = project("mkdocs");
  cpSync(join(directory, "node_modules/nodefit"), join(directory, "docs/nodefit"), { recursive: true });
  cpSync(CALCULATOR, join(directory, "docs/mimir.yaml"));
  run(join(root, "target/python/bin/mkdocs"), ["build", "--quiet"], directory);

  await visit(page, allowed, join(directory, "site"));
  await useCalculator(page);
  await expect(page.locator("nodefit-planner .app")).toHaveCSS("color-scheme", "light");
  // What the theme's own switch does. The switch itself works only with highlight.js, which is on another origin.
  await page.evaluate(() => document.documentElement.setAttribute("data-bs-theme", "dark"));
  await expect(page.locator("nodefit-planner .app")).toHaveCSS("color-scheme", "dark");
});

test("the calculator, the planner and the API work in a Vite and React build", async ({ page, project, allowed }) => {
  const directory = project("vite-react", "vite@8", "react@19", "react-dom@19");
  mkdirSync(join(directory, "public"));
  cpSync(CALCULATOR, join(directory, "public/mimir.yaml"));
  writeFileSync(join(directory, "public/neighbour.json"), neighbour());
  run("npx", ["vite", "build", "--base", "/guide/", "--logLevel", "warn"], directory);

  const worker = page.waitForEvent("worker");
  await visit(page, allowed, join(directory, "dist"));
  await worker;
  await useCalculator(page.locator("#calculator"));
  await expectAnswer(page.locator("#planner"), "over-committed", 0);
  await page.getByRole("button", { name: "Halve it" }).click();
  await expect(page.getByText("Event: fits")).toBeVisible();
  await page.getByRole("button", { name: "Ask the API" }).click();
  await expect(page.getByText("API: fits")).toBeVisible();
});
