import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

/** Where everything in one state folder lies. */
export class StateFolder {
  readonly path: string;
  readonly token: string;
  /** Says how to reach the engine, while one runs. */
  readonly address: string;
  readonly lock: string;
  readonly log: string;
  readonly index: string;
  readonly audit: string;
  readonly projects: string;
  readonly accounts: string;
  readonly usage: string;
  readonly leases: string;
  readonly placeholders: string;

  constructor(path: string) {
    this.path = resolve(path);
    this.token = join(this.path, 'token');
    this.address = join(this.path, 'engine.json');
    this.lock = join(this.path, 'engine.lock');
    this.log = join(this.path, 'engine.log');
    this.index = join(this.path, 'index.sqlite');
    this.audit = join(this.path, 'audit.ndjson');
    this.projects = join(this.path, 'projects');
    this.accounts = join(this.path, 'accounts');
    this.usage = join(this.path, 'usage');
    this.leases = join(this.path, 'leases');
    this.placeholders = join(this.path, 'placeholders');
  }

  /** `chosen` is the value of `--state`. */
  static find(chosen?: string): StateFolder {
    return new StateFolder(chosen || process.env.SKEIN_HOME || join(homedir(), '.skein'));
  }
}
