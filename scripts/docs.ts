import { readFileSync, writeFileSync } from 'node:fs';
import { withSettingsTables } from './settings-tables.ts';

const PAGE = 'docs/settings.md';

writeFileSync(PAGE, withSettingsTables(readFileSync(PAGE, 'utf8')));
