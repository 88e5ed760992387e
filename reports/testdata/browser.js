// Drives the reports in a folder as a reader would. TestInChromium runs it.
"use strict";
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { pathToFileURL } = require("node:url");

const [modules, executablePath, folder] = process.argv.slice(2);
const { chromium } = require(path.join(modules, "playwright-core"));
const shown = page => page.locator(".finding:visible").count();
const openAll = page => page.evaluate(() => document.querySelectorAll("details").forEach(details => { details.open = true; }));

async function filtering(page) {
  assert.equal(await shown(page), 6);
  await page.fill("[name=words]", "TITLES sir");
  assert.equal(await shown(page), 1);
  await page.click("[type=reset]");
  await page.locator("output", { hasText: "6 of 6" }).waitFor();
  await page.selectOption("[name=state]", "error");
  assert.equal(await shown(page), 3);
  await page.selectOption("[name=family]", "forward");
  assert.equal(await shown(page), 2);
  await page.selectOption("[name=version]", { label: "1.0" });
  assert.match(await page.locator(".finding:visible").innerText(), /forward\/refused/);
  await page.click("#version-4 [data-family=counts]");
  assert.match(await page.locator(".finding:visible").innerText(), /counts\/extra-slots/);
}

async function hostile(page) {
  await openAll(page);
  assert.equal(await page.evaluate(() => window.obeyed), undefined);
  assert.equal(await page.locator("img, [autofocus], [onfocus], a:not([href^='#'])").count(), 0);
  assert.equal(await page.locator("script").count(), 1);
  assert.match(await page.locator(".message").first().textContent(), /<script>window\.obeyed=1<\/script>/);
}

async function large(page, session) {
  const { metrics } = await session.send("Performance.getMetrics");
  console.log("100 versions and 1,000 findings opened in", metrics.find(metric => metric.name === "TaskDuration").value, "CPU-seconds");
  assert.equal(await page.locator(".matrix tbody tr").count(), 100);
  assert.equal(await shown(page), 25);
  await page.click("#more");
  assert.equal(await shown(page), 1000);
  await page.fill("[name=words]", "item999x");
  assert.equal(await shown(page), 1);
}

async function themes(page) {
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const light = await background();
  await page.emulateMedia({ colorScheme: "dark" });
  assert.notEqual(await background(), light);
}

async function visit(browser, name, check) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 900 }, colorScheme: "light", offline: true });
  page.setDefaultTimeout(180_000);
  const address = pathToFileURL(path.join(folder, name + ".html")).href;
  const trouble = [];
  page.on("request", request => request.url() === address || trouble.push(request.url()));
  page.on("console", message => trouble.push(message.text())); // which is where a breach of the page's policy shows
  page.on("pageerror", error => trouble.push(error.message));
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.goto(address);
  await check(page, session);
  await page.setViewportSize({ width: 360, height: 740 });
  await openAll(page);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, name + " scrolls sideways on a phone");
  assert.deepEqual(trouble, [], name);
  await page.close();
}

// Whatever a forge would link or format has to be inside code, and no cell may be split.
async function markdown() {
  const { marked } = await import(pathToFileURL(require.resolve(path.join(modules, "marked"))));
  const text = fs.readFileSync(path.join(folder, "hostile.markdown"), "utf8");
  const html = marked.parse(text, { gfm: true });
  const outsideCode = html.replace(/<code>[^<]*<\/code>/g, "");
  const ours = /<\/?(h[2-4]|p|table|thead|tbody|tr|th|td|br|ul|li|pre|blockquote)>|<strong>(new )?error:<\/strong>/g;
  assert.doesNotMatch(outsideCode.replace(ours, "").replace(/&(quot|#39);/g, ""), /[<@#$`|&]|www\.|:\/\/|:smile:|GH-2/);
  assert.match(html, /<code>@someone<\/code>/);
  assert.equal(html.match(/<h4>/g).length, 2);
}

(async () => {
  await markdown();
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"], timeout: 180_000 });
  try {
    for (const [name, check] of Object.entries({ release: filtering, hostile, large, passed: themes })) {
      await visit(browser, name, check);
    }
  } finally {
    await browser.close();
  }
})().catch(error => {
  console.error(error);
  process.exitCode = 1;
});
