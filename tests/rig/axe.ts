import axe from 'axe-core';
import { SCHEMES, useScheme } from './page-tour.ts';

async function run(options) {
  const { violations } = await globalThis.axe.run({ resultTypes: ['violations'], ...options });
  return violations.map(({ id, impact, nodes }) => `${id} (${impact}) at ${nodes[0].target}`);
}

/** What axe-core holds against the page as it is now, light and dark. */
export async function allFindings(page) {
  if (!(await page.evaluate('"axe" in globalThis'))) await page.evaluate(`${axe.source}; 0`);
  const findings = [];
  for (const scheme of SCHEMES) {
    await useScheme(page, scheme);
    const options = scheme === 'dark' ? { runOnly: ['color-contrast', 'link-in-text-block'] } : {};
    findings.push(...(await page.evaluate(run, options)).map((each) => `${scheme}: ${each}`));
  }
  return findings;
}

export async function seriousFindings(page) {
  return (await allFindings(page)).filter((finding) => /\((?:serious|critical)\) at/.test(finding));
}
