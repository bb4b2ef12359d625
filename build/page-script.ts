import { build } from 'vite';
import type { Plugin } from 'vite';
import { asOurs } from '../policy/request-maker.ts';

const SUFFIX = '?page-script';

/**
 * `import source from './probe.ts?page-script'` gives a module, with all that it imports, as the text
 * of one script. The debugger injects text, and a file that pages could load would give us away to every site.
 */
export function pageScript(): Plugin {
  return {
    name: 'page-script',
    enforce: 'pre',
    async load(id) {
      if (!id.endsWith(SUFFIX)) return null;
      const result = await build({
        configFile: false,
        logLevel: 'warn',
        publicDir: false,
        build: {
          write: false,
          lib: { entry: id.slice(0, -SUFFIX.length), formats: ['iife'], name: 'script' },
        },
      });
      const [bundle] = [result].flat();
      if (!bundle || !('output' in bundle)) throw new Error(`${id} gave no script.`);
      return `export default ${JSON.stringify(asOurs(bundle.output[0].code))};`;
    },
  };
}
