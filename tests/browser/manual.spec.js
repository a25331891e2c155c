// The manual, as the site serves it.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import AxeBuilder from "@axe-core/playwright";
import { expectVerdict } from "./support/planner.js";
import { expect, root, test } from "./support/test.js";

const filesIn = (directory) =>
  readdirSync(join(root, directory), { recursive: true })
    .map((path) => path.replaceAll("\\", "/"))
    .filter((path) => path.includes("."));

const docs = filesIn("docs").filter((path) => path.endsWith(".md"));
const PAGES = ["index.html", "examples.html", ...docs.map((path) => path.replace(/md$/, "html"))];

test("every page is listed, and every link, anchor and image leads somewhere", async ({ page, request, site }) => {
  const anchors = new Map();
  const links = new Set();
  for (const name of PAGES) {
    await page.goto(`manual/${name}`);
    const found = await page.evaluate(() => ({
      ids: [...document.querySelectorAll("[id]")].map((element) => element.id),
      links: [...document.links].map((link) => link.href),
      brokenImages: [...document.images].filter((image) => image.naturalWidth === 0).map((image) => image.src),
      // A link to a file that the site lacks becomes its path, which must at least be in the repository.
      unserved: [...document.body.textContent.matchAll(/\((\S+) in the source\)/g)].map((match) => match[1]),
    }));
    expect(found.brokenImages, name).toEqual([]);
    expect(
      found.unserved.filter((path) => !existsSync(join(root, path))),
      name,
    ).toEqual([]);
    await expect(page.getByRole("navigation").locator("a:not([href^='#'])")).toHaveCount(PAGES.length);
    anchors.set(page.url(), found.ids);
    for (const link of found.links) if (link.startsWith(site.origin)) links.add(link);
  }

  for (const link of links) {
    const [address, anchor] = link.split("#");
    if (anchor) expect(anchors.get(address), link).toContain(decodeURIComponent(anchor));
    else expect((await request.get(address)).status(), link).toBe(200);
  }
  for (const file of filesIn("examples")) expect([...links]).toContain(`${site.url}examples/${file}`);
});

test("a guide leads back to the planner", async ({ page }) => {
  await page.goto("manual/");
  await page.getByRole("main").getByRole("link", { name: "Guide for operators" }).click();
  await expect(page).toHaveURL(/manual\/guides\/operator\.html$/);
  await page.getByRole("link", { name: "Open the planner" }).click();
  await expectVerdict(page, "fits");
});

test("no page is wider than a phone, and the contents are one tap away", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  for (const name of PAGES) {
    await page.goto(`manual/${name}`);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBe(360);
  }
  await page.getByRole("link", { name: "Contents", exact: true }).click();
  await expect(page.getByRole("link", { name: "Overview", exact: true })).toBeInViewport();
});

for (const colorScheme of ["light", "dark"]) {
  test(`it passes the accessibility checks in ${colorScheme} mode`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.goto("manual/index.html");
    const { violations } = await new AxeBuilder({ page }).options({ preload: false }).analyze();
    expect(violations.map((violation) => violation.id)).toEqual([]);
  });
}
