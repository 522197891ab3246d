import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { tmux } from '../support/requires.ts';
import { eventually, SKEIN_BIN, type ScratchSkein } from '../support/scratch-skein.ts';
import { scratchFolder } from '../support/scratch-repository.ts';

/** Outlives the command, to show how it ended and the state it left the terminal in. */
const shell = (redirect: string) => `trap : INT; "$@" ${redirect}; echo "[exit $?]"; exec cat`;

/** The command in a real terminal: a tmux server of its own. */
export class Terminal {
  readonly #socket = join(scratchFolder(), 'tmux');
  readonly #environment: Record<string, string>;

  constructor(skein: ScratchSkein, args: string[], { columns = 100, redirect = '' } = {}) {
    this.#environment = skein.environment;
    const place = ['-c', skein.repository.root, '-x', `${columns}`, '-y', '40'];
    this.#tmux('new-session', '-d', ...place, 'sh', '-c', shell(redirect), 'sh', process.execPath, SKEIN_BIN, ...args);
    onTestFinished(() => void this.#tmux('kill-server'));
  }

  /** With what has scrolled away. */
  get screen(): string {
    return this.#tmux('capture-pane', '-p', '-S', '-');
  }

  /** The value of a tmux format such as `cursor_flag`. */
  state(name: string): string {
    return this.#tmux('display-message', '-p', `#{${name}}`).trim();
  }

  shows(wanted: string | RegExp): Promise<void> {
    return eventually(() => expect(this.screen).toMatch(wanted));
  }

  press(...keys: string[]): void {
    this.#tmux('send-keys', ...keys);
  }

  resize(columns: number): void {
    this.#tmux('resize-window', '-x', `${columns}`);
  }

  #tmux(...args: string[]): string {
    const options = { env: this.#environment, encoding: 'utf8' } as const;
    return execFileSync(tmux ?? 'tmux', ['-u', '-f', '/dev/null', '-S', this.#socket, ...args], options);
  }
}
