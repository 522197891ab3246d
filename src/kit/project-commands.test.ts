import { expect, test } from 'vitest';
import { folderWith, type Files } from '../../test/support/folder-with.ts';
import { findDevCommand, findTestCommand } from './project-commands.ts';

const manifest = (script: string, rest = {}) => ({
  'package.json': JSON.stringify({ scripts: { test: script }, ...rest }),
});

test.each<[string | null, Files]>([
  ['npm test', manifest('vitest')],
  ['pnpm test', { ...manifest('vitest'), 'pnpm-lock.yaml': '' }],
  ['yarn test', { ...manifest('jest', { packageManager: 'yarn@4.1.0' }), 'pnpm-lock.yaml': '' }],
  ['bun run test', { ...manifest('vitest'), 'bun.lock': '' }],
  ['cargo test', { ...manifest('echo "Error: no test specified" && exit 1'), 'Cargo.toml': '' }],
  ['go test ./...', { 'package.json': '{', Makefile: 'test := 1\nbuild:\n', 'go.mod': '' }],
  ['make test', { Makefile: 'all:\r\ntest: all\r\n', 'go.mod': '' }],
  ['pytest', { 'pyproject.toml': '[tool.pytest.ini_options]' }],
  ['uv run pytest', { 'tests/conftest.py': '', 'uv.lock': '' }],
  ['./mvnw test', { 'pom.xml': '', mvnw: '' }],
  ['dotnet test', { 'Shop.sln': '' }],
  [null, { 'pyproject.toml': '[project]' }],
])('finds %s', (command, files) => {
  expect(findTestCommand(folderWith(files))).toBe(command);
});

const scripts = (all: Record<string, string>) => ({ 'package.json': JSON.stringify({ scripts: all }) });

test.each<[string | null, Files]>([
  ['npm run dev', scripts({ dev: 'next dev', start: 'next start' })],
  ['npm run start', scripts({ start: 'node server.js' })],
  ['npm run dev -- --port "$PORT"', scripts({ dev: 'tsc && vite --open' })],
  ['pnpm run dev --port "$PORT"', { ...scripts({ dev: 'astro dev' }), 'pnpm-lock.yaml': '' }],
  ['npm run dev', scripts({ dev: 'vite build && node server.js' })],
  [null, scripts({ dev: ' ', test: 'vitest' })],
  [null, { 'package.json': '{' }],
])('finds the dev command %s', (command, files) => {
  expect(findDevCommand(folderWith(files))).toBe(command);
});
