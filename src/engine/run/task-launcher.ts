import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Backend } from '../../backends/backend.ts';
import type { SandboxProfile, TaskRecord } from '../../domain/task.ts';
import type { Settings } from '../../kit/settings/table.ts';
import type { Environment } from '../../system/child.ts';
import { pickVariables } from '../../system/environment.ts';
import { launch, type LaunchedChild } from '../../system/launcher.ts';
import { LEASE_FOLDER_VARIABLE, leaseFiles } from '../../system/lease.ts';
import { accessAt } from '../../system/sandbox-policy.ts';
import type { StateFolder } from '../../system/state-folder.ts';
import { isPassedTo } from '../backend-catalog.ts';
import type { SandboxSupport } from '../sandbox/find-sandbox.ts';
import { cacheVariables, workspaceProfile } from '../sandbox/workspace-profile.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Run } from './run.ts';
import { Rubbish } from '../workspace/rubbish.ts';

export interface LauncherParts {
  home: StateFolder;
  run: Run;
  task(): TaskRecord;
  projectRoot: string;
  gitDirectory: string | null;
  scratchFolder: string;
  settings: Settings;
  variables: Environment;
  /** The config homes of named accounts that lie outside the state folder. */
  accountHomes(): string[];
  workspace: Workspace;
  /** null runs commands as they are. */
  sandbox: Extract<SandboxSupport, { works: true }> | null;
}

export interface TaskCommand {
  argv: readonly string[];
  stepId: string;
  variables?: Environment;
  /** `shell` is the task's as the agent's account is to see it. */
  agent?: { backend: Backend; executable: string; shell?: Environment };
  readOnly?: boolean;
  readable?: readonly string[];
  /** Applies if it is tighter than the step's own. */
  profile?: SandboxProfile;
  enginePorts?: readonly number[];
}

/** Starts a task's processes, agents and checks alike, with its variables and in its sandbox. */
export class TaskLauncher {
  readonly #parts: LauncherParts;
  readonly tempFolder: string;
  /** Read-only to the task: for files that it may use but not change. */
  readonly pinnedFolder: string;
  readonly #cacheFolder: string;

  constructor(parts: LauncherParts) {
    this.#parts = parts;
    this.tempFolder = join(parts.scratchFolder, '.tmp', parts.run.id);
    this.pinnedFolder = `${this.tempFolder}-pinned`;
    this.#cacheFolder = join(parts.scratchFolder, '.cache');
  }

  get handoffFile(): string {
    return join(this.tempFolder, 'handoff.md');
  }

  variablesFor(backend: Backend | null, variables: Environment = this.#parts.variables): Environment {
    const { settings } = this.#parts;
    return pickVariables(variables, (name) => isPassedTo(backend, name, settings, variables));
  }

  makeFolders(): void {
    for (const folder of [this.tempFolder, this.#cacheFolder]) mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  launch(command: TaskCommand): LaunchedChild {
    const { run, workspace, sandbox } = this.#parts;
    run.signal.throwIfAborted();
    this.makeFolders();
    const own = sandbox && workspace.sandboxRules({ readOnly: command.readOnly ?? false });
    try {
      const child = launch({
        argv: command.argv,
        cwd: workspace.path,
        environment: this.#environment(command),
        sandbox: own ? sandbox.create([...this.#profile(command), ...own.rules]) : undefined,
      });
      const forget = (): void => {
        run.children.delete(child);
        own?.release();
      };
      run.children.add(child);
      child.exited.then(forget, forget);
      return child;
    } catch (error) {
      own?.release();
      throw error;
    }
  }

  /** Whether a command of the current step could do this. `path` is absolute, with its links resolved. */
  mayTouch(path: string, access: 'read' | 'write', command: Pick<TaskCommand, 'readOnly' | 'readable'> = {}): boolean {
    const own = this.#parts.workspace.sandboxRules({ readOnly: command.readOnly ?? false });
    own.release();
    const allowed = accessAt([...this.#profile({ ...command, argv: [], stepId: '' }), ...own.rules], path);
    return allowed === 'write' || allowed === access;
  }

  /** Whether a command of the current step could connect to `host`, `host:port` or a URL. */
  mayReach(_host: string): boolean {
    return ['workspace', 'none'].includes(this.#parts.task().sandbox);
  }

  /** They may hold a million files, so they are only renamed here, and deleted at leisure. */
  removeTempFolders(): void {
    const { scratchFolder, run } = this.#parts;
    for (const folder of [this.tempFolder, this.pinnedFolder]) new Rubbish(scratchFolder).discard(folder, run.id);
  }

  /** The homes of every account but the agent's own, its CLI's default login among them. */
  #otherLogins(agent: TaskCommand['agent']): string[] {
    const { variables } = this.#parts;
    const cli = agent?.backend.cli;
    const own = cli?.configHome(agent?.shell ?? variables);
    return [...this.#parts.accountHomes(), ...(cli ? [cli.configHome(variables)] : [])].filter((home) => home !== own);
  }

  #environment({ agent, stepId, variables }: TaskCommand): Environment {
    const { home, settings, sandbox } = this.#parts;
    const { id, port, pullRequest } = this.#parts.task();
    return {
      ...this.variablesFor(agent?.backend ?? null, agent?.shell),
      ...(sandbox && { ...cacheVariables(this.#cacheFolder), SKEIN_SANDBOX: 'workspace' }),
      TMPDIR: this.tempFolder,
      TMP: this.tempFolder,
      TEMP: this.tempFolder,
      SKEIN_TASK_ID: id,
      SKEIN_STEP_ID: stepId,
      ...(port !== null && { SKEIN_PORT: String(port) }),
      SKEIN_HEAVY_CHECK_SLOTS: String(settings.heavyCheckSlots),
      [LEASE_FOLDER_VARIABLE]: home.leases,
      XEZ_TASK_ID: id,
      XEZ_STEP_ID: stepId,
      XEZ_HANDOFF_FILE: this.handoffFile,
      XEZ_TODOS_FILE: '',
      ...(pullRequest !== null && { XEZ_PR_NUMBER: String(pullRequest) }),
      ...variables,
    };
  }

  #profile({ agent, readable = [] }: TaskCommand): ReturnType<typeof workspaceProfile> {
    const { home, settings, variables, scratchFolder, projectRoot, gitDirectory, workspace } = this.#parts;
    const { worktree, folder } = this.#parts.task();
    return workspaceProfile({
      settings,
      variables: agent?.shell ?? variables,
      hidden: [home.path, `${home.path}-worktrees`, dirname(scratchFolder), ...this.#otherLogins(agent)],
      readable: [projectRoot, folder, ...readable],
      writable: [this.tempFolder, this.#cacheFolder, ...leaseFiles(home.leases, settings.heavyCheckSlots)],
      inPlace: worktree === null ? { folder: workspace.path, gitDirectory } : null,
      agent: agent?.backend.cli ? { cli: agent.backend.cli, executable: agent.executable } : null,
    });
  }
}
