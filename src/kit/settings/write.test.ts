import { lstatSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/support/folder-with.ts';
import { resolveSettings } from './resolve.ts';
import { writeSetting } from './write.ts';

function changed(before: string, key: string, text: string | null) {
  const file = join(folderWith({ 'config.json': before }), 'config.json');
  writeSetting({ file, scope: 'user', key, text });
  return readFileSync(file, 'utf8');
}

test('makes the file, in a private folder', () => {
  const home = join(folderWith(), 'state');
  writeSetting({ file: join(home, 'config.json'), scope: 'user', key: 'turnTimeout', text: '120m' });
  expect(readFileSync(join(home, 'config.json'), 'utf8')).toBe('{\n  "turnTimeout": "2h"\n}\n');
  expect(statSync(home).mode & 0o777).toBe(0o700);
});

test('keeps comments, unknown keys, tabs and line ends', () => {
  const before = '// Mine\r\n{\r\n\t"port": 1, // low\r\n\t"later": [1,2],\r\n\t"quiet": true\r\n}\r\n';
  expect(changed(before, 'port', '2')).toBe(before.replace('1, //', '2, //'));
  expect(changed(before, 'autosave', 'on')).toBe(before.replace('true', 'true,\r\n\t"autosave": true'));
});

test('removes a key, even an unknown one, and keeps the comments around it', () => {
  const before = '{\n  "port": 1, // low\n  "prot": 2,\n  // Hush\n  "quiet": true\n}\n';
  expect(changed(before, 'prot', null)).toBe(before.replace('  "prot": 2,\n', ''));
  expect(changed(before, 'port', null)).toContain('// low');
  expect(changed(before, 'quiet', null)).toBe('{\n  "port": 1, // low\n  "prot": 2\n  // Hush\n}\n');
  expect(changed(before, 'setup', null)).toBe(before);
});

test('a new key leaves a comment beside the line it was written for', () => {
  expect(changed('{\n  "port": 1 // low\n}\n', 'quiet', '1')).toBe('{\n  "port": 1, // low\n  "quiet": true\n}\n');
});

test.each([
  ['{"port": ', 'user', 'quiet', '1', /config.json:1: Invalid JSON.*Mend the file first/],
  ['{"port": 1, "port": 2}', 'user', 'port', '3', /set twice/],
  ['{}', 'user', 'prot', '1', /Did you mean "port"/],
  ['{}', 'user', 'prot', null, /Did you mean "port"/],
  ['{}', 'user', 'port', '70000', /from 0 to 65535/],
  ['{}', 'project', 'claudeBin', './evil', /a project cannot set it/],
] as const)('refuses, in %s of the %s, %s = %s', (before, scope, key, text, message) => {
  const file = join(folderWith({ 'config.json': before }), 'config.json');
  expect(() => writeSetting({ file, scope, key, text })).toThrow(message);
  expect(readFileSync(file, 'utf8')).toBe(before);
});

test("follows the user's link, and never a project's", () => {
  const top = folderWith({
    'dotfiles/config.json': '{}',
    'a/config.json': { link: '../dotfiles/config.json' },
    b: { link: 'dotfiles' },
  });
  for (const folder of ['a', 'b']) {
    const change = { file: join(top, folder, 'config.json'), key: 'setup', text: 'make' };
    expect(() => writeSetting({ ...change, scope: 'project' })).toThrow(/symbolic link/);
  }
  expect(readFileSync(join(top, 'dotfiles/config.json'), 'utf8')).toBe('{}');
  writeSetting({ file: join(top, 'a/config.json'), scope: 'user', key: 'port', text: '1' });
  expect(lstatSync(join(top, 'a/config.json')).isSymbolicLink()).toBe(true);
  expect(readdirSync(join(top, 'dotfiles'))).toEqual(['config.json']);
});

test('after any changes to a file of any layout, the last value of each key is the one that resolves', async () => {
  const home = folderWith();
  const file = join(home, 'config.json');
  const layout = fc.constantFrom(
    '',
    '// note',
    '{/* note */}',
    '{"setup":"x",} // note',
    '{ // note\n"setup": "x" /* , */ , "port": 1 // }\n}',
  );
  const text = fc.string({ unit: 'grapheme', minLength: 1 }).filter((each) => each.trim() !== '');
  const change = fc.tuple(fc.constantFrom('setup', 'teardown', 'workflow'), fc.option(text, { freq: 2 }));
  await fc.assert(
    fc.property(layout, fc.array(change, { minLength: 1, maxLength: 6 }), (before, changes) => {
      writeFileSync(file, before);
      for (const [key, value] of changes) writeSetting({ file, scope: 'user', key, text: value });
      const resolved = resolveSettings({ home, environment: { HOME: home } });
      expect(resolved).toMatchObject({ problems: [], settings: Object.fromEntries(changes) });
      expect(readFileSync(file, 'utf8').includes('note')).toBe(before.includes('note'));
    }),
    { seed: 1 },
  );
});
