import assert from 'node:assert/strict';
import { chromium as playwright, type Page } from 'playwright-core';
import { fake } from '../test/support/fake-script.ts';
import { chromium } from '../test/support/requires.ts';
import { median, timed, type Benchmark } from './benchmark.ts';
import { Rig } from './rig.ts';

const FILES = 1000;
const SCROLLED_FRAMES = 120;
const SCROLL_PX_PER_FRAME = 120;
/** Each of the rig's files loses its 40 lines and gets 60 others. */
const REWRITE = String.raw`for f in */*.ts; do seq -f 'export const changed%g = (list: string[]) => list.length;' 60 > $f; done`;

/** Opens the diff of 1,000 files and 100,000 lines in a browser with an empty cache, and scrolls it. */
export const diff: Benchmark = async (runs) => {
  assert(chromium, 'This needs Chromium');
  await using rig = new Rig(FILES);
  await rig.serve();
  const { id } = await rig.start(fake({ shell: REWRITE }));
  await rig.follow(id, 'review');
  const { changes, base, branch } = await rig.client.call('tasks.get', { id });
  assert.deepEqual(changes, { files: FILES, additions: 60_000, deletions: 40_000 });
  await using browser = await playwright.launch({ executablePath: chromium, args: ['--disable-gpu'] });

  const taken: Array<Record<'opening' | 'git' | 'scrolling' | 'still', number>> = [];
  for (let run = 0; run <= runs; run++) {
    const git = await timed(() => rig.run('git', 'diff', '--output=/dev/null', `${base?.commit}`, `${branch}`));
    await using page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(`${rig.url}/tasks/${id}#code=${(await rig.client.call('links.create', {})).code}`);
    await page.getByRole('log', { name: 'Thread' }).waitFor();
    const opening = await page.evaluate(openDiff);
    const scrolling = await longestFrame(page, SCROLL_PX_PER_FRAME);
    taken.push({ git, opening, scrolling, still: await longestFrame(page, 0) });
  }
  const of = (key: keyof (typeof taken)[number]): number => median(taken.slice(1).map((run) => run[key]));
  const name = 'see the first of 1,000 changed files';
  return [
    { name, unit: 'ms', value: of('opening'), floor: of('git'), floorIs: 'git diff' },
    {
      name: 'longest frame in scrolling them',
      unit: 'ms',
      value: of('scrolling'),
      floor: of('still'),
      floorIs: 'at rest',
    },
  ];
};

/** Runs in the page: the time from the click until a frame has been drawn with a line of code in it. */
async function openDiff(): Promise<number> {
  const start = performance.now();
  document.querySelector<HTMLElement>('a[href$="/diff"]')?.click();
  const firstLine = () => document.querySelector('diffs-container')?.shadowRoot?.querySelector('[data-line]');
  do await new Promise(requestAnimationFrame);
  while (!firstLine()?.textContent.includes('export const'));
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}

async function longestFrame(page: Page, pxPerFrame: number): Promise<number> {
  const { longest, scrolled } = await page.locator('.diff-view').evaluate(
    async (view, { frames, step }) => {
      const from = view.scrollTop;
      const gaps: number[] = [];
      for (let last = performance.now(); gaps.length < frames; last = performance.now()) {
        view.scrollTop += step;
        await new Promise(requestAnimationFrame);
        gaps.push(performance.now() - last);
      }
      return { longest: Math.max(...gaps), scrolled: view.scrollTop - from };
    },
    { frames: SCROLLED_FRAMES, step: pxPerFrame },
  );
  assert(scrolled >= (SCROLLED_FRAMES * pxPerFrame) / 2, 'The diff did not scroll');
  return longest;
}
