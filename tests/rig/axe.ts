import axe from 'axe-core';
import { SCHEMES, useScheme } from './page-tour.ts';

async function run(options) {
  const { violations } = await globalThis.axe.run({ resultTypes: ['violations'], ...options });
  return violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .map(({ id, nodes }) => `${id} at ${nodes[0].target}`);
}

/** What axe-core holds against the page as it is now, light and dark. */
export async function seriousFindings(page) {
  if (!(await page.evaluate('"axe" in globalThis'))) await page.evaluate(`${axe.source}; 0`);
  const findings = [];
  for (const scheme of SCHEMES) {
    await useScheme(page, scheme);
    const options = scheme === 'dark' ? { runOnly: ['color-contrast', 'link-in-text-block'] } : {};
    findings.push(...(await page.evaluate(run, options)).map((each) => `${scheme}: ${each}`));
  }
  return findings;
}
