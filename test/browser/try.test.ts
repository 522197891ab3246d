import { expect, test } from 'vitest';
import { isFree, servedProject } from '../support/dev-server.ts';
import { fake } from '../support/fake-script.ts';
import { eventually, serveScratch } from '../support/scratch-skein.ts';
import { button, inChromium, openCockpit } from './cockpit.ts';

inChromium('trying a task', () => {
  test('the preview and the terminal show the same files, and survive a reload', async () => {
    const skein = await serveScratch({ files: servedProject('<h1>Original</h1>') });
    const task = await skein.finish(`Change the page\n${fake({ shell: 'echo "<h1>Changed</h1>" > page.html' })}`);
    const page = await openCockpit(skein, `/tasks/${task.id}`);
    const preview = page.frameLocator('iframe[title=Preview]');
    await page.getByRole('link', { name: 'Try' }).click();
    await button(page, 'Start the dev command').click();
    await preview.getByText('Changed').waitFor();
    await page.getByRole('region', { name: 'Dev log' }).getByText('ready in').waitFor();

    await button(page, 'Open a terminal').click();
    const terminal = page.getByRole('region', { name: 'Terminal' });
    await terminal.locator('.xterm-rows').getByText(/[$#]/).first().waitFor();
    await page.keyboard.type('echo "<h1>By hand</h1>" > page.html; echo $((6 * 7))th\n');
    await terminal.getByText('42th').waitFor();
    await page.reload();
    await terminal.getByText('42th').waitFor();
    await preview.getByText('By hand').waitFor();

    await button(page, 'Stop the dev command').click();
    await page.getByText('The dev command has ended').waitFor();
    expect(await isFree(task.port)).toBe(true);
  });

  test('a preview cannot read, steer or call the cockpit', async () => {
    const skein = await serveScratch({ files: servedProject('<h1>Page</h1>') });
    const task = await skein.finish(fake({ shell: 'touch work.txt' }));
    const page = await openCockpit(skein, `/tasks/${task.id}/try`);
    await button(page, 'Start the dev command').click();
    const heading = page.frameLocator('iframe[title=Preview]').getByText('Page');
    await heading.click();
    // The browser reports each refusal as an error.
    page.removeAllListeners('console');
    const outcomes = await heading.evaluate(
      (_, { url, id }) => {
        const cancel = { method: 'POST', mode: 'no-cors', credentials: 'include', body: JSON.stringify({ id }) };
        const attempts = {
          token: () => parent.localStorage.getItem('skein.token'),
          page: () => parent.document.title,
          steer: () => (top.location.href = `${url}/storage`),
          window: () => open(url).closed,
          read: async () => (await fetch(`${url}/api/v1/tasks`)).text(),
          blind: async () => (await fetch(`${url}/api/v1/call/tasks.delete`, cancel)).json(),
        };
        const outcome = async (attempt) => attempt();
        return Promise.all(
          Object.entries(attempts).map(([name, attempt]) =>
            outcome(attempt).then(
              () => name,
              () => null,
            ),
          ),
        );
      },
      { url: skein.url, id: task.id },
    );
    expect(outcomes.filter(Boolean)).toEqual([]);
    await eventually(() => expect(page.url()).toMatch(/\/try$/));
    expect((await skein.task(task.id)).shelf).toBe('active');
  });
});
