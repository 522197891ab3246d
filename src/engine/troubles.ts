import { existsSync } from 'node:fs';
import { SkeinError } from '../domain/errors.ts';
import type { Trouble } from '../domain/reports.ts';
import type { TaskRecord } from '../domain/task.ts';
import type { Damage } from '../store/task-store.ts';
import type { Control } from './control.ts';
import type { Core } from './core.ts';
import type { Indexing } from './tasks/indexing.ts';

const UPGRADE = 'Upgrade Skein.';
const OPEN_AGAIN = "Run skein in the project's folder, which writes the file anew and keeps its tasks.";
const MEND_BY_HAND = 'Mend the file by hand. Its branch, worktree and log are untouched.';

interface Case extends Omit<Trouble, 'canSettle'> {
  /** Returns what was done. */
  settle?: () => Promise<string> | string;
}

/** What needs a person after a fault, and the remedy for each. */
export class Troubles {
  readonly #core: Core;
  readonly #indexing: Indexing;
  readonly #control: Control;

  constructor(core: Core, indexing: Indexing, control: Control) {
    this.#core = core;
    this.#indexing = indexing;
    this.#control = control;
  }

  async list(): Promise<Trouble[]> {
    return (await this.#cases()).map(({ settle, ...trouble }) => ({ ...trouble, canSettle: settle !== undefined }));
  }

  async settle(id: string): Promise<string> {
    const found = (await this.#cases()).find((trouble) => trouble.id === id);
    if (found === undefined) throw new SkeinError('not_found', `Nothing is wrong with ${id}`);
    if (found.settle === undefined) throw new SkeinError('conflict', `${found.detail}. ${found.remedy}`);
    return found.settle();
  }

  async #cases(): Promise<Case[]> {
    const { tasks, projects } = this.#core;
    await this.#indexing.scan();
    projects.rereadDamaged();
    return [
      ...[...projects.damaged].map(([id, { detail, newer }]): Case => ({
        id,
        kind: 'damaged-project',
        detail,
        remedy: newer ? UPGRADE : OPEN_AGAIN,
      })),
      ...[...tasks.store.damaged.values()].map((damage) => this.#damagedTask(damage)),
      ...tasks.unsettled().flatMap((task) => this.#held(task)),
    ];
  }

  #held({ id, hold, reason, title }: TaskRecord): Case[] {
    const detail = `"${title}": ${reason}`;
    if (hold?.kind === 'secret') {
      return [
        {
          id,
          kind: 'missing-secret',
          detail,
          remedy: `Export ${hold.names.join(', ')}, then run this again; or go on without: skein tasks continue ${id}`,
        },
      ];
    }
    if (hold?.kind !== 'set-aside') return [];
    const settle = async (): Promise<string> => `Task ${(await this.#control.continue({ id })).id} is queued again`;
    return [{ id, kind: 'set-aside', detail, remedy: 'Queue it again.', settle }];
  }

  #damagedTask({ folder, cause, newer }: Damage): Case {
    const { store } = this.#core.tasks;
    const trouble = {
      id: folder.id,
      kind: 'damaged-task',
      detail: `${folder.record} cannot be read: ${cause}`,
    } as const;
    const copy = store.index.lastGoodCopy(folder.id);
    if (newer || copy === undefined) return { ...trouble, remedy: newer ? UPGRADE : MEND_BY_HAND };
    return {
      ...trouble,
      remedy: `Put back the last good copy of "${copy.title}", keeping the damaged file beside it.`,
      settle: () => {
        const kept = existsSync(folder.record) ? `. The damaged file is ${folder.keepDamagedRecord()}` : '';
        store.write(copy);
        this.#core.tasks.adopt(copy);
        this.#core.tasks.change(copy.id);
        return `Task ${folder.id} is back${kept}`;
      },
    };
  }
}
