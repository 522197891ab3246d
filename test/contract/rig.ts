import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import type { Backend, CliContext, SessionOptions } from '../../src/backends/backend.ts';
import { BACKENDS } from '../../src/backends/registry.ts';
import { createBubblewrap } from '../../src/system/bubblewrap.ts';
import { launch, type LaunchedChild } from '../../src/system/launcher.ts';
import { listProcesses, treeOf } from '../../src/system/process-table.ts';
import type { PathRule } from '../../src/system/sandbox-policy.ts';
import { AGENT_BIN, scratchAgents } from '../agents/scratch-agents.ts';
import { script, type Step } from '../model/script.ts';
import { startModel } from '../model/server.ts';
import { bubblewrap } from '../support/requires.ts';
import { Checkout, scratchRepository, type Files } from '../support/scratch-repository.ts';
import { PLAIN_SESSION, RecordingHost } from './recording-host.ts';

export const CLI_BACKENDS: readonly Backend[] = BACKENDS.filter(({ cli }) => cli !== null);

export const prompt = (...steps: Step[]) => ({ text: script(...steps), images: [] });

/** The real CLI in a linked worktree, with a home and a model of its own, confined as a task is where bubblewrap exists. */
export async function rigFor(backend: Backend, files: Files = {}) {
  const cli = backend.cli!;
  const repository = scratchRepository({ 'README.md': 'hello\n', ...files });
  const root = dirname(repository.root);
  const home = new Checkout(join(root, 'home'));
  const worktree = new Checkout(join(root, 'worktree'));
  const temp = join(root, 'temp');
  repository.git('worktree', 'add', '-q', worktree.root);
  mkdirSync(temp);
  const model = await startModel();
  onTestFinished(() => {
    model.close();
    // Everything but loopback is sent to the model server as a proxy, where it would show as another path.
    expect(model.requests.map(({ path }) => path).filter((path) => !path.startsWith('/v1/'))).toEqual([]);
  });
  const proxy = { HTTPS_PROXY: model.url, HTTP_PROXY: model.url, NO_PROXY: '127.0.0.1' };
  const environment: Record<string, string> = { ...scratchAgents(home.root, model.url), ...proxy, TMPDIR: temp };
  const children: LaunchedChild[] = [];

  function contextFor(sandboxed: boolean): CliContext {
    const configHome = cli.configHome(environment);
    const rules: PathRule[] = [
      { access: 'scratch', path: '/tmp' },
      ...[root, dirname(AGENT_BIN), dirname(process.execPath)].map((path) => ({ access: 'read' as const, path })),
      ...[worktree.root, temp, configHome].map((path) => ({ access: 'write' as const, path })),
      ...cli.protectedInHome.map((guarded) => ({
        ...guarded,
        access: 'protect' as const,
        path: join(configHome, guarded.path),
      })),
    ];
    return {
      environment,
      launch(args, variables) {
        const child = launch({
          argv: [join(AGENT_BIN, cli.command), ...args],
          cwd: worktree.root,
          environment: { ...environment, ...variables },
          sandbox: sandboxed && bubblewrap ? createBubblewrap(bubblewrap, rules) : undefined,
        });
        children.push(child);
        return child;
      },
    };
  }

  const driver = await backend.load();
  return {
    root,
    repository,
    home,
    worktree,
    model,
    environment,
    driver,
    context: contextFor(false),
    open(options: Partial<SessionOptions> = {}) {
      const { confinement = bubblewrap ? 'sandboxed' : 'unconfined' } = options;
      const host = new RecordingHost();
      const context = contextFor(confinement === 'sandboxed');
      const session = driver.open({ ...PLAIN_SESSION, ...context, cwd: worktree.root, confinement, host, ...options });
      onTestFinished(() => session.close());
      return { session, host, run: (...steps: Step[]) => session.send(prompt(...steps)) };
    },
    addToHome(additions: Record<string, string>) {
      for (const [name, content] of Object.entries(additions)) {
        home.write({ [name]: (existsSync(home.path(name)) ? home.read(name) : '') + content });
      }
    },
    has: (name: string) => existsSync(worktree.path(name)),
    /** All that the model was sent in the latest request. */
    lastRequest: () => JSON.stringify(model.requests.at(-1)?.body),
    /** The living processes of every session, outermost first. */
    processes: async () => treeOf(await listProcesses(), (row) => children.some((child) => child.isRoot(row))),
  };
}
