// Reads each page's verdict as "verdict run" does: one browser, and a fresh context a page.
const [executablePath, workers, ...urls] = process.argv.slice(1);

require("playwright-core").chromium.launch({ executablePath }).then(async (browser) => {
  const work = async () => {
    for (let url; (url = urls.shift()); ) {
      const context = await browser.newContext();
      const page = await context.newPage();
      await page.goto(url);
      await page.waitForFunction(() => globalThis.__VIVARIUM_RESULT__ && globalThis.__VIVARIUM_VERDICT__ === "reproduced", null, { timeout: 0 });
      await context.close();
    }
  };
  await Promise.all(Array.from({ length: workers }, work));
  await browser.close();
});
