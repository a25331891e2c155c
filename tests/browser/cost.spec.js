// What the cluster costs, and what a change does to that.
import {
  addChange,
  ask,
  box,
  button,
  cluster,
  disclose,
  expectVerdict,
  figure,
  group,
  node,
  part,
  paste,
  pod,
  showTab,
  start,
} from "./support/planner.js";
import { expect, test } from "./support/test.js";

const typed = (type, pool) => ({ labels: { "node.kubernetes.io/instance-type": type, pool } });
// An m6i.xlarge costs $0.192 an hour, which is $140.16 a month.
const nodes = [node("a", typed("m6i.xlarge", "web")), node("b", typed("m6i.xlarge", "web"))];
const priced = cluster(nodes, pod("db", "a", { cpu: "3", memory: "4Gi" }));
const cost = (page) => figure(page, "Cost a month");
const card = (page, name) => page.locator("section", { has: page.getByRole("heading", { name, exact: true }) });

test("list prices are fetched only once a cost is on show, and say where they are from", async ({ page }) => {
  const fetched = [];
  page.on("request", (request) => request.url().includes("nodefit-sizing") && fetched.push(request.url()));
  await start(page, priced);
  await expectVerdict(page, "fits");
  expect(fetched).toEqual([]);
  await showTab(page, "Cluster");
  await expect(cost(page)).toHaveText("$280");
  await expect(card(page, "Totals")).toContainText(/estimates for nodes alone, from list prices in us-east-1 of 20/);
  expect(fetched).toHaveLength(1);
});

test("a discount and a currency change the cost, and last through Undo, a second paste and a reload", async ({
  page,
}) => {
  await start(page, priced);
  await showTab(page, "Cluster");
  await box(page, "Discount").fill("50%");
  await expect(cost(page)).toHaveText("$140");
  await box(page, "Currency").fill("eur");
  await expect(card(page, "Totals")).toContainText("With no exchange rate for EUR, no list price is used.");
  await box(page, "EUR to one US dollar").fill("0.5");
  await expect(cost(page)).toHaveText("70 EUR");
  await button(page, "Undo").click();
  await button(page, "Undo").click();
  await expect(cost(page)).toHaveText("$140");
  await paste(page, cluster(node("c", typed("m6i.2xlarge", "web")), pod("db", "c", { cpu: "1" })));
  await expect(group(page, "Requests by pool")).toContainText("1 node");
  await page.reload();
  await expect(box(page, "Discount")).toHaveValue("50%");
  await expect(cost(page)).toHaveText("$140");
});

test("a node with no price is counted as such until the user's list gives it one", async ({ page }) => {
  await start(page, cluster(nodes, node("rack", { labels: { pool: "own" } }), pod("db", "a", { cpu: "1" })));
  await showTab(page, "Cluster");
  await expect(card(page, "Totals")).toContainText("The sums leave out 1 node with no price.");
  await disclose(page, "Your own prices");
  const list = page.getByRole("textbox", { name: /An instance type, pool or node/ });
  await list.fill("own, cheap");
  await button(page, "Add these prices").click();
  await expect(page.getByRole("alert")).toContainText("The list");
  await expect(list).toHaveValue("own, cheap");
  await list.fill("own, 730 a month");
  await button(page, "Add these prices").click();
  await expect(cost(page)).toHaveText("$1,010");
  await button(page, "Remove the price of own").click();
  await expect(cost(page)).toHaveText("$280");
});

test("a what-if and a remedy show their change in cost, even if prices come after the remedy", async ({ page }) => {
  let letPricesCome;
  const mayCome = new Promise((resolve) => (letPricesCome = resolve));
  await page.route("**/nodefit-sizing*", (route) => mayCome.then(() => route.continue()));
  await start(page, priced);
  await ask(page, { CPU: 3, Replicas: 2 });
  await expect(button(page, /^Add 1 node/)).toBeEnabled();
  letPricesCome();
  await expect(part(page, "Remedies")).toContainText("It costs about $140 a month more.");
  await addChange(page, "Add nodes");
  await box(page, "How many").fill("2");
  await expect(card(page, "What if")).toContainText("It costs about $280 a month more.");
  await expect(part(page, "Cost")).toContainText("$561, where today they cost $280");
});

test("the sample shows spot nodes, use and what needs attention", async ({ page }) => {
  await start(page);
  await showTab(page, "Cluster");
  await expect(card(page, "Needs attention")).toContainText("Memory limits come to far more than allocatable");
  await expect(card(page, "Map")).toContainText("m6i.2xlarge (2 spot)");
  await card(page, "Map")
    .getByRole("button", { name: /^general-7: .*, spot$/ })
    .click();
  await expect(figure(page, "Spot instance")).toHaveText("m6i.2xlarge");
  await expect(figure(page, "Use, CPU / memory")).toHaveText("27% / 15%");
});

test("when list prices cannot be fetched, the page says so, sums the cluster and can try again", async ({
  page,
  allowed,
}) => {
  allowed.errors.push(/integrity/);
  await page.route("**/nodefit-sizing*", (route) => route.fulfill({ body: "not a module" }));
  await start(page, priced);
  await showTab(page, "Cluster");
  await expect(card(page, "Prices")).toContainText("List prices could not be loaded.");
  await expect(card(page, "Totals")).toContainText("No node has a price.");
  await page.unrouteAll();
  await button(page, "Try again").click();
  await expect(cost(page)).toHaveText("$280");
});
