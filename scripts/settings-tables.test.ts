import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { withSettingsTables } from './settings-tables.ts';

const page = readFileSync('docs/settings.md', 'utf8');

test('docs/settings.md is what `npm run docs` makes of the table', () => {
  expect(withSettingsTables(page.replace('`SKEIN_PORT`', 'out of date'))).toBe(page);
});
