import { EventEmitter } from 'node:events';
import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { basename, isAbsolute, join } from 'node:path';
import { messageOf, SkeinError } from '../../domain/errors.ts';
import { slugOf } from '../../domain/naming.ts';
import { PROJECT_FORMAT, ProjectRecord } from '../../domain/project.ts';
import { findRepository, mainCheckout, repositoryId, type Repository } from '../../git/repository.ts';
import { readJsonFile } from '../../store/json-file.ts';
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
  readonly damaged = new Map<string, string>();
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

  open(path: string, variables?: Environment): Promise<Place> {
    const opened = this.#open(path, variables);
    this.#opening = opened.catch(() => {});
    return opened;
  }

  async #open(path: string, variables: Environment | undefined): Promise<Place> {
    if (!isAbsolute(path) || !statSync(path, { throwIfNoEntry: false })?.isDirectory()) {
      throw new SkeinError('invalid', `${path} is not the absolute path of a folder`);
    }
    if (isWithin(resolveLinks(this.#home.path), realpathSync(path))) {
      throw new SkeinError('invalid', `${path} is in Skein's own state folder, where no task may work`);
    }
    const repository = await findRepository(path);
    const folder = repository?.root ?? realpathSync(path);
    const identity = repository
      ? { root: await mainCheckout(repository), repositoryId: repositoryId(repository) }
      : { root: folder, repositoryId: null };
    const project = this.#match(identity) ?? this.register(this.#freeId(identity.root), identity);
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

  register(id: string, identity: Identity): Project {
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
    this.damaged.set(id, `${file} ${read.state === 'damaged' ? `is damaged (${read.cause})` : 'is missing'}`);
    this.#log('warn', `${this.damaged.get(id)}. Run "skein recover".`);
    return undefined;
  }
}
