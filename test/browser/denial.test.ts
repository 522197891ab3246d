import { expect, it } from 'vitest';
import { serveScratch } from '../support/scratch-skein.ts';
import { workflowFile } from '../support/workflow-file.ts';
import { button, inChromium, openCockpit, thread, untilStatus } from './cockpit.ts';

inChromium('a denial in the thread', () => {
  it('is lifted with one click, and the check runs again', async () => {
    const skein = await serveScratch({ files: workflowFile({ id: 'build', command: 'mkdir -p ~/.tool/cache' }) });
    const { id } = await skein.finish('Build', { workflow: 'w' });
    const page = await openCockpit(skein, `/tasks/${id}`);
    await thread(page).getByText('The sandbox stopped a write to').waitFor();
    await button(thread(page).getByRole('group', { name: /write in/ }), 'For this project').click();
    await untilStatus(page, 'Done');
    expect((await skein.client.call('sandbox.grants', {})).items).toMatchObject([{ kind: 'write', scope: 'project' }]);
  });
});
