import { test as base, expect } from "@playwright/test";
import { dist, serve } from "./server.js";

export { root } from "./server.js";
export { expect };

export const test = base.extend({
  // dist/ under a sub-path, so that every test also shows that the site does not need to be at the root.
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  site: async ({}, use) => {
    const site = await serve(dist, "/tools/nodefit/");
    await use(site);
    site.close();
  },

  baseURL: ({ site }, use) => use(site.url),

  // Fails the test on a console error or a request to another origin. A test that means to cause one adds it here.
  allowed: [
    async ({ context, site }, use) => {
      const allowed = { origins: [site.origin], errors: [] };
      const errors = [];
      const requests = [];
      context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
      context.on("weberror", (error) => errors.push(String(error.error())));
      context.on("request", (request) => requests.push(new URL(request.url())));
      await use(allowed);
      const leaving = requests.filter(
        (url) => /^(http|ws)/.test(url.protocol) && !allowed.origins.includes(url.origin),
      );
      expect(leaving.map(String), "requests that left the page's origin").toEqual([]);
      const unexpected = errors.filter((error) => !allowed.errors.some((pattern) => pattern.test(error)));
      expect(unexpected, "console errors").toEqual([]);
    },
    { auto: true },
  ],
});
