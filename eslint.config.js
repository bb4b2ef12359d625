import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const SOURCE = ['{policy,protocol,extension,native-host,build}/**/*.{ts,tsx}', '*.config.ts'];

/** Closes the named top-level folders, and optionally Node's own modules, to one layer. */
function layer(folder, closed, { node }) {
  const patterns = [
    { regex: `^(\\.\\./)+(${closed.join('|')})/`, message: 'See docs/architecture.md, Layers.' },
  ];
  if (!node) patterns.push({ regex: '^node:', message: `${folder}/ also runs in the browser.` });
  return { files: [`${folder}/**`], rules: { 'no-restricted-imports': ['error', { patterns }] } };
}

export default tseslint.config(
  { ignores: ['dist/'] },
  js.configs.recommended,
  tseslint.configs.recommended,
  { languageOptions: { globals: { ...globals.node, ...globals.browser, ...globals.webextensions } } },
  {
    files: SOURCE,
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  layer('policy', ['protocol', 'extension', 'native-host', 'assets', 'tests'], { node: false }),
  layer('protocol', ['extension', 'native-host', 'tests'], { node: false }),
  layer('extension', ['native-host', 'tests'], { node: false }),
  layer('native-host', ['extension', 'tests'], { node: true }),
  {
    files: ['policy/**'],
    rules: {
      'no-restricted-globals': ['error', 'Date', 'process', 'fetch', 'chrome', 'performance', 'setTimeout'],
    },
  },
);
