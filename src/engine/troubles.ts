import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { SkeinError } from '../domain/errors.ts';
import type { Trouble } from '../domain/reports.ts';
import type { TaskRecord } from '../domain/task.ts';
import { findRepository, mainCheckout, repositoryId } from '../git/repository.ts';
import type { Damage } from '../store/task-store.ts';
import type { Control } from './control.ts';
import type { Core } from './core.ts';
import { PROJECT_FILE } from './projects/project.ts';
import type { Indexing } from './tasks/indexing.ts';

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
      ...[...projects.damaged].map(([id, detail]) => this.#damagedProject(id, detail)),
      ...[...tasks.store.damaged.values()].map((damage) => this.#damagedTask(damage)),
      ...tasks.unsettled().flatMap((task) => this.#held(task)),
    ];
  }

  #held({ id, hold, reason, title }: TaskRecord): Case[] {
    const detail = `"${title}": ${reason}`;
    if (hold?.kind === 'secret') {
      return [{ id, kind: 'missing-secret', detail, remedy: `Export ${hold.names.join(', ')}, then run this again.` }];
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
    if (newer || copy === undefined) return { ...trouble, remedy: newer ? 'Upgrade Skein.' : MEND_BY_HAND };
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

  #damagedProject(id: string, detail: string): Case {
    const { tasks, projects, home } = this.#core;
    const [folder] = tasks.list({ project: id, shelf: 'active', limit: 1 }).items.map((task) => task.folder);
    const trouble = { id, kind: 'damaged-project', detail } as const;
    if (folder === undefined || !existsSync(folder)) return { ...trouble, remedy: MEND_BY_HAND };
    return {
      ...trouble,
      remedy: `Write it anew for ${folder}, keeping the damaged file beside it. Trust has to be given again.`,
      settle: async () => {
        const repository = await findRepository(folder);
        const root = repository ? await mainCheckout(repository) : folder;
        const file = join(home.projects, id, PROJECT_FILE);
        if (existsSync(file)) renameSync(file, `${file}.damaged-${Date.now()}`);
        projects.register(id, { root, repositoryId: repository && repositoryId(repository) }).save();
        return `Project ${id} is back`;
      },
    };
  }
}
