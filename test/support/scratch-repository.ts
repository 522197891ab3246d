import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';

export type Files = Record<string, string | Buffer>;

/** An empty folder that is removed when the test ends. */
export function scratchFolder(): string {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'skein-test-')));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  return folder;
}

/** A folder to run git and edit files in, the way a user would but with none of this machine's git settings. */
export class Checkout {
  readonly root: string;

  constructor(root: string) {
    this.root = root;
  }

  path(...names: string[]): string {
    return join(this.root, ...names);
  }

  /** Returns what it printed, without the last line break. Throws if it fails. */
  git(...args: string[]): string {
    const settings = ['user.name=Tester', 'user.email=tester@example.invalid', 'protocol.file.allow=always'];
    return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], {
      cwd: this.root,
      env: { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', GIT_EDITOR: 'true' },
      encoding: 'utf8',
      stdio: 'pipe',
    }).replace(/\n$/, '');
  }

  write(files: Files): void {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
  }

  read(name: string): string {
    return readFileSync(this.path(name), 'utf8');
  }

  /** Writes `files`, commits everything and returns the commit. */
  commit(files: Files = {}, message = 'Change files'): string {
    this.write(files);
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
    return this.git('rev-parse', 'HEAD');
  }
}

/** A repository with `files` in one commit, or with no commit for null. It has a scratch folder around it. */
export function scratchRepository(
  files: Files | null = { 'README.md': 'hello\n' },
  { branch = 'main' } = {},
): Checkout {
  const checkout = new Checkout(join(scratchFolder(), 'repo'));
  mkdirSync(checkout.root);
  checkout.git('init', '-q', '-b', branch);
  if (files !== null) checkout.commit(files, 'Start');
  return checkout;
}
