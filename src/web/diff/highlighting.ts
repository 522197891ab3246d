import { getFiletypeFromFileName, registerCustomLanguage, registerCustomTheme } from '@pierre/diffs';
import type { DynamicImportLanguageRegistration } from 'shiki';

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

registerCustomTheme(THEME.light, () => import('shiki/themes/github-light-default.mjs'));
registerCustomTheme(THEME.dark, () => import('shiki/themes/github-dark-default.mjs'));
for (const [name, load] of Object.entries(GRAMMARS)) registerCustomLanguage(name, load);

export function languageOf(path: string): string {
  const detected = getFiletypeFromFileName(path);
  const name = NEAR_ENOUGH[detected] ?? detected;
  return name in GRAMMARS ? name : 'text';
}
