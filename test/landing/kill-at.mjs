// Loaded into an engine ahead of its code. Once the file SKEIN_TEST_FUSE holds a number, the engine is killed just
// before that many-th thing that it does to the world: starting a process, or writing, renaming or removing a file.
import childProcess from 'node:child_process';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const fuse = process.env.SKEIN_TEST_FUSE;
const { rmSync } = fs;
let left = null;

function burn() {
  if (left === null && fs.existsSync(fuse)) {
    left = Number(fs.readFileSync(fuse, 'utf8'));
    rmSync(fuse);
  }
  if (left !== null && left-- === 0) process.kill(process.pid, 'SIGKILL');
}

for (const [module, names] of [
  [childProcess, ['spawn']],
  [fs, ['renameSync', 'rmSync', 'rmdirSync', 'writeFileSync']],
]) {
  for (const name of names) {
    const original = module[name];
    module[name] = (...args) => (burn(), original(...args));
  }
}
syncBuiltinESMExports();
