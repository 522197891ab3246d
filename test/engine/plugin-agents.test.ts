import { expect, onTestFinished, test } from 'vitest';
import { scratchAgents } from '../agents/scratch-agents.ts';
import { opencode } from '../agents/setups/opencode.ts';
import { pi } from '../agents/setups/pi.ts';
import { script } from '../model/script.ts';
import { startModel } from '../model/server.ts';
import { bubblewrap } from '../support/requires.ts';
import { ScratchSkein } from '../support/scratch-skein.ts';
import { workflowFile } from '../support/workflow-file.ts';

async function serveWith(setups, files = {}) {
  const skein = new ScratchSkein({ files });
  for (const setup of setups) {
    const model = await startModel(setup.vocabulary);
    onTestFinished(() => model.close());
    Object.assign(skein.environment, scratchAgents(skein.userHome, model.url, [setup]));
  }
  return skein.serve();
}

// Their plugins are made from the text of functions, which the build has minified.
test.skipIf(!bubblewrap)('pi writes, and OpenCode reviews read-only in a project that configures it', async () => {
  const write = script({ write: { path: 'work.txt', content: 'by pi\n' } }, { shell: 'touch refused' });
  const review = script(
    { shell: 'cat work.txt' },
    { shell: 'touch refused' },
    { taskTool: { name: 'verdict', input: { verdict: 'APPROVE', summary: 'It reads well.' } } },
  );
  const skein = await serveWith([pi, opencode], {
    '.opencode/opencode.json': '{}',
    ...workflowFile(
      { id: 'write', runner: 'pi', prompt: write, allowedTools: ['Write'] },
      { id: 'review', runner: 'opencode', prompt: review, allowedTools: ['Read'], verdictRole: 'code-review' },
    ),
  });
  const task = await skein.finish('Go', { workflow: 'w' });

  expect(task).toMatchObject({
    status: 'review',
    error: null,
    changes: { files: 1 },
    steps: [{}, { verdict: 'APPROVE' }],
  });
  const results = skein.events(task.id).filter((event) => event.type === 'result');
  expect(results.map(({ ok }) => ok)).toEqual([true, false, true, false, true]);
});

test.skipIf(!bubblewrap)("OpenCode works in the user's own checkout, and cannot plant a plugin there", async () => {
  const skein = await serveWith([opencode]);
  const prompt = script({ shell: 'touch made .opencode/planted.js' });
  expect(await skein.finish(prompt, { backend: 'opencode', worktree: false })).toMatchObject({ status: 'done' });
  expect(skein.repository.git('status', '--porcelain', '--ignored')).toBe('?? made');
});
