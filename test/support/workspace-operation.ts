// Runs one operation of ProjectWorkspaces, and kills itself just before its nth rename or child process.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { ProjectWorkspaces } from '../../src/engine/workspace/project-workspaces.ts';

const { project, task, operation, killAt } = JSON.parse(process.argv[2]!);
const workspaces = new ProjectWorkspaces(project);

let steps = 0;
function counted<Work extends (...args: never[]) => unknown>(work: Work): Work {
  return new Proxy(work, {
    apply(target, self, args) {
      if (++steps === killAt) process.kill(process.pid, 'SIGKILL');
      return Reflect.apply(target, self, args);
    },
  });
}
fs.renameSync = counted(fs.renameSync);
childProcess.spawn = counted(childProcess.spawn);
syncBuiltinESMExports();

if (operation === 'stow') await workspaces.stow(task, { dropBranch: true });
else await workspaces.checkOut(task, { signal: new AbortController().signal, onNotice() {} });
