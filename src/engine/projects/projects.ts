import { EventEmitter } from 'node:events';
import { existsSync, readdirSync, realpathSync, renameSync, statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { messageOf, SkeinError } from '../../domain/errors.ts';
import { slugOf } from '../../domain/naming.ts';
import { PROJECT_FORMAT, ProjectRecord } from '../../domain/project.ts';
import { findRepository, mainCheckout, repositoryId, type Repository } from '../../git/repository.ts';
import { readJsonFile } from '../../store/json-file.ts';
import { TaskFolder } from '../../store/task-folder.ts';
import type { Environment } from '../../system/child.ts';
import { isWithin, resolveLinks } from '../../system/paths.ts';
import type { StateFolder } from '../../system/state-folder.ts';
import type { Log } from '../log.ts';
import { Project, PROJECT_FILE } from './project.ts';

/** A project, and the checkout or folder of it that the user is in. */
export interface Place {
  project: Project;
  folder: string;
  repository: Repository | null;
}

type Identity = Pick<ProjectRecord, 'root' | 'repositoryId'>;

/** Every project that the user has opened. */
export class Projects extends EventEmitter<{ opened: [Project] }> {
  /** Why the record of each of these project ids cannot be read. */
  readonly damaged = new Map<string, { detail: string; newer: boolean }>();
  readonly #home: StateFolder;
  readonly #log: Log;
  readonly #byId = new Map<string, Project>();
  /** A request that names no project waits for the one being opened, which is about to be the latest. */
  #opening: Promise<unknown> = Promise.resolve();

  constructor(home: StateFolder, log: Log) {
    super();
    this.#home = home;
    this.#log = log;
    for (const id of existsSync(home.projects) ? readdirSync(home.projects) : []) this.#load(id);
  }

  list(): Project[] {
    return [...this.#byId.values()].toSorted((a, b) => b.record.openedAt.localeCompare(a.record.openedAt));
  }

  get(id: string): Project {
    const project = this.#byId.get(id) ?? (this.damaged.has(id) ? this.#load(id) : undefined);
    if (project !== undefined) return project;
    if (this.damaged.has(id)) throw new SkeinError('conflict', `Project ${id} is damaged. Run "skein recover".`);
    throw new SkeinError('not_found', `There is no project ${id}. Name one by its id or its absolute path.`);
  }

  /** By id, by path, or the latest. */
  async resolve(name?: string): Promise<Project> {
    if (name !== undefined && isAbsolute(name)) return (await this.open(name)).project;
    await this.#opening;
    const project = name === undefined ? this.list()[0] : this.get(name);
    if (project === undefined) throw new SkeinError('invalid', 'No project is open. Run skein in a repository first.');
    return project;
  }

  async place(name: string | undefined, variables: Environment | undefined): Promise<Place> {
    if (name !== undefined && isAbsolute(name)) return this.open(name, variables);
    const project = await this.resolve(name);
    return { project, folder: project.record.root, repository: await project.repository() };
  }

  /** With `after`, it begins only then, but requests that need a project wait for it from now on. */
  open(path: string, variables?: Environment, after?: Promise<unknown>): Promise<Place> {
    const opened = after ? after.then(() => this.#open(path, variables)) : this.#open(path, variables);
    this.#opening = opened.catch(() => {});
    return opened;
  }

  async #open(path: string, variables: Environment | undefined): Promise<Place> {
    if (!isAbsolute(path) || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      throw new SkeinError(
        'invalid',
        isAbsolute(path) ? `There is no folder ${path}` : `${path} is not an absolute path`,
      );
    }
    if (isWithin(resolveLinks(this.#home.path), realpathSync(path))) {
      throw new SkeinError('invalid', `${path} is in Skein's own state folder, where no task may work`);
    }
    const repository = await findRepository(path);
    const folder = repository?.root ?? realpathSync(path);
    const identity = repository
      ? { root: await mainCheckout(repository), repositoryId: repositoryId(repository) }
      : { root: folder, repositoryId: null };
    const project =
      this.#match(identity) ??
      this.#register(this.#reclaim([folder, identity.root]) ?? this.#freeId(identity.root), identity);
    project.opened(identity, variables);
    try {
      project.save();
    } catch (error) {
      // Reading must go on working on a full disk.
      this.#log('warn', `Could not store project ${project.id}: ${messageOf(error)}`);
    }
    this.emit('opened', project);
    return { project, folder, repository };
  }

  /** A person may have mended them since. */
  rereadDamaged(): void {
    for (const id of this.damaged.keys()) this.#load(id);
  }

  #register(id: string, identity: Identity): Project {
    const project = new Project(this.#home, {
      format: PROJECT_FORMAT,
      id,
      name: basename(identity.root) || identity.root,
      ...identity,
      trustedDigest: null,
      withoutSandbox: 'undecided',
      openedAt: new Date().toISOString(),
    });
    this.#byId.set(id, project);
    this.damaged.delete(id);
    return project;
  }

  /** A copy of a repository has the same id as the original, so the id counts only once the original is gone. */
  #match({ root, repositoryId: id }: Identity): Project | undefined {
    const projects = this.list();
    const isHere = ({ record }: Project): boolean => record.root === root && (record.repositoryId ?? id) === id;
    const hasMoved = ({ record }: Project): boolean =>
      id !== null && record.repositoryId === id && !existsSync(join(record.root, '.git'));
    return projects.find(isHere) ?? projects.find(hasMoved);
  }

  /** The id of a project whose record is damaged, if its tasks were started here. The damaged file is kept. */
  #reclaim(folders: readonly string[]): string | undefined {
    const [id] =
      [...this.damaged].find(([candidate, { newer }]) => !newer && this.#hasTaskFrom(candidate, folders)) ?? [];
    if (id === undefined) return undefined;
    const file = join(this.#home.projects, id, PROJECT_FILE);
    if (existsSync(file)) renameSync(file, `${file}.damaged-${Date.now()}`);
    this.#log('warn', `Project ${id} was written anew, with its tasks. Trust has to be given again.`);
    return id;
  }

  #hasTaskFrom(id: string, folders: readonly string[]): boolean {
    const tasks = join(this.#home.projects, id, 'tasks');
    const reads = (existsSync(tasks) ? readdirSync(tasks) : [])
      .values()
      .map((task) => new TaskFolder(this.#home.projects, id, task).read());
    const first = reads.find((read) => read.state === 'ok');
    return first === undefined
      ? id === slugOf(basename(folders[0] ?? ''), 'project')
      : folders.includes(first.value.folder);
  }

  #freeId(root: string): string {
    const slug = slugOf(basename(root), 'project');
    for (let copy = 1; ; copy++) {
      const id = copy === 1 ? slug : `${slug}-${copy}`;
      if (!this.#byId.has(id) && !existsSync(join(this.#home.projects, id))) return id;
    }
  }

  #load(id: string): Project | undefined {
    const file = join(this.#home.projects, id, PROJECT_FILE);
    const read = readJsonFile(file, ProjectRecord, PROJECT_FORMAT);
    if (read.state === 'ok') {
      this.damaged.delete(id);
      return this.#byId.set(id, new Project(this.#home, { ...read.value, id })).get(id);
    }
    if (read.state === 'missing' && !existsSync(join(this.#home.projects, id, 'tasks'))) return undefined;
    const detail = `${file} ${read.state === 'damaged' ? `is damaged (${read.cause})` : 'is missing'}`;
    this.damaged.set(id, { detail, newer: read.state === 'damaged' && read.newer });
    this.#log('warn', `${detail}. Run "skein recover".`);
    return undefined;
  }
}
