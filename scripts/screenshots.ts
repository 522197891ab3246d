// Makes the pictures in docs/images from demo tasks. Run `npm run build` first.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chromium, type Page } from 'playwright-core';
import { readEngineAddress } from '../src/system/engine-address.ts';
import { StateFolder } from '../src/system/state-folder.ts';
import { chromium as executablePath } from '../test/support/requires.ts';

const ROOT = join(import.meta.dirname, '..');
const scratch = mkdtempSync(join(tmpdir(), 'skein-screenshots-'));
const home = new StateFolder(join(scratch, '.skein'));
const inRepository = {
  cwd: join(scratch, 'storefront'),
  env: { HOME: scratch, PATH: process.env.PATH, SKEIN_DRY_RUN: '1', SKEIN_MAX_PARALLEL: '2', SKEIN_PORT: '0' },
};

function makeRepository(): void {
  mkdirSync(inRepository.cwd);
  writeFileSync(join(scratch, '.gitconfig'), '[user]\nname = Demo\nemail = demo@example.invalid\n');
  writeFileSync(join(inRepository.cwd, 'README.md'), '# Storefront\n');
  for (const command of ['init -q -b main', 'add .', 'commit -q -m Start']) {
    execFileSync('git', command.split(' '), inRepository);
  }
}

async function start(page: Page, title: string): Promise<void> {
  await page.getByRole('textbox', { name: 'New task' }).fill(title);
  await page.keyboard.press('Enter');
  await page.getByRole('link', { name: title }).waitFor();
}

async function finish(page: Page, title: string): Promise<void> {
  await start(page, title);
  await page.getByRole('link', { name: title }).click();
  await page.getByRole('button', { name: 'Hello' }).click();
  await page.getByRole('button', { name: 'Accept' }).waitFor();
}

async function photograph(page: Page): Promise<void> {
  const save = async (name: string): Promise<void> => {
    await page.mouse.move(0, 0);
    await page.screenshot({ path: join(ROOT, 'docs/images', name), animations: 'disabled' });
  };
  await finish(page, 'Document the checkout API');
  await page.getByRole('button', { name: 'Accept' }).click();
  await page.goBack();
  await finish(page, 'Round cart totals once, in cents');
  await page.goBack();
  await start(page, 'Retry the payment webhook with backoff');
  await page.getByText('Which greeting').waitFor();
  for (const title of ['Speed up product search', 'Upgrade the date library', 'Drop the legacy coupon table']) {
    await start(page, title);
  }
  await page.keyboard.press('Escape');
  await save('tasks.png');

  await page.emulateMedia({ colorScheme: 'dark' });
  await page.getByRole('link', { name: 'Round cart totals' }).click();
  await page.getByText('Passed · exit 0').waitFor();
  await save('thread.png');
}

makeRepository();
const engine = spawn(process.execPath, [join(ROOT, 'bin/skein.js'), 'serve', '--no-open'], inRepository);
try {
  await once(engine.stdout, 'data');
  await using browser = await chromium.launch({ executablePath: executablePath ?? undefined });
  const extraHTTPHeaders = { authorization: `Bearer ${readFileSync(home.token, 'utf8').trim()}` };
  const page = await browser.newPage({ viewport: { width: 1200, height: 680 }, extraHTTPHeaders });
  await page.goto(readEngineAddress(home)?.url ?? '');
  await photograph(page);
} finally {
  if (engine.kill()) await once(engine, 'exit');
  rmSync(scratch, { recursive: true, force: true });
}
