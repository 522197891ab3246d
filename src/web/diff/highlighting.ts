import { getFiletypeFromFileName, registerCustomLanguage, registerCustomTheme } from '@pierre/diffs';
import { getOrCreateWorkerPoolSingleton, type WorkerPoolManager } from '@pierre/diffs/worker';
// oxlint-disable-next-line import/default -- Vite makes the default export
import HighlightWorker from '@pierre/diffs/worker/worker.js?worker';
import type { DynamicImportLanguageRegistration } from 'shiki';
import darkTheme from 'shiki/themes/github-dark-default.mjs';
import lightTheme from 'shiki/themes/github-light-default.mjs';

const MAX_HIGHLIGHTED_CHARACTERS = 300_000;
const MAX_HIGHLIGHTED_LINE = 500;

/** By the viewer's name for each. Only these are shipped, and each loads when a diff first needs it. */
const GRAMMARS: Record<string, DynamicImportLanguageRegistration> = {
  c: () => import('shiki/langs/c.mjs'),
  csharp: () => import('shiki/langs/csharp.mjs'),
  css: () => import('shiki/langs/css.mjs'),
  dockerfile: () => import('shiki/langs/dockerfile.mjs'),
  go: () => import('shiki/langs/go.mjs'),
  html: () => import('shiki/langs/html.mjs'),
  java: () => import('shiki/langs/java.mjs'),
  javascript: () => import('shiki/langs/javascript.mjs'),
  json: () => import('shiki/langs/json.mjs'),
  kotlin: () => import('shiki/langs/kotlin.mjs'),
  makefile: () => import('shiki/langs/makefile.mjs'),
  markdown: () => import('shiki/langs/markdown.mjs'),
  php: () => import('shiki/langs/php.mjs'),
  python: () => import('shiki/langs/python.mjs'),
  rust: () => import('shiki/langs/rust.mjs'),
  sql: () => import('shiki/langs/sql.mjs'),
  swift: () => import('shiki/langs/swift.mjs'),
  toml: () => import('shiki/langs/toml.mjs'),
  tsx: () => import('shiki/langs/tsx.mjs'),
  typescript: () => import('shiki/langs/typescript.mjs'),
  xml: () => import('shiki/langs/xml.mjs'),
  yaml: () => import('shiki/langs/yaml.mjs'),
  zsh: () => import('shiki/langs/zsh.mjs'),
};
const NEAR_ENOUGH: Record<string, string> = {
  cpp: 'c',
  jsonc: 'json',
  jsx: 'tsx',
  scss: 'css',
  svelte: 'html',
  vue: 'html',
  yml: 'yaml',
};

export const THEME = { light: 'github-light-default', dark: 'github-dark-default' };

// No line is drawn before these are there, and the viewer would ask for them one after another.
void Promise.allSettled([import('shiki/core'), import('shiki/engine/javascript')]);
registerCustomTheme(THEME.light, () => Promise.resolve(lightTheme));
registerCustomTheme(THEME.dark, () => Promise.resolve(darkTheme));
for (const [name, load] of Object.entries(GRAMMARS)) registerCustomLanguage(name, load);

/** Highlighting runs off the page's thread: lines are drawn plain at once, and coloured when they are ready. */
export const highlighters: WorkerPoolManager = getOrCreateWorkerPoolSingleton({
  poolOptions: { workerFactory: () => new HighlightWorker(), poolSize: 1 },
  highlighterOptions: { theme: THEME, tokenizeMaxLineLength: MAX_HIGHLIGHTED_LINE },
});

export function languageOf(path: string, characters: number): string {
  if (characters > MAX_HIGHLIGHTED_CHARACTERS) return 'text';
  const detected = getFiletypeFromFileName(path);
  const name = NEAR_ENOUGH[detected] ?? detected;
  return name in GRAMMARS ? name : 'text';
}
