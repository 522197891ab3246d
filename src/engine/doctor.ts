import { describeProblem } from '../domain/problem.ts';
import type { BackendStatus, Finding } from '../domain/reports.ts';
import { isNewerThan } from '../domain/version.ts';
import { gitVersion } from '../git/repository.ts';
import type { BackendCatalog } from './backend-catalog.ts';
import type { Project } from './projects/project.ts';
import { findSandbox } from './sandbox/find-sandbox.ts';
import type { Troubles } from './troubles.ts';

const OLDEST_GIT = '2.38';
const INSTALL_GIT = process.platform === 'darwin' ? 'brew install git' : 'sudo apt install git';

export interface Examination {
  ready: boolean;
  findings: Finding[];
}

export async function examine(project: Project, backends: BackendCatalog, troubles: Troubles): Promise<Examination> {
  const kit = project.kit();
  const [git, sandbox, statuses, workflows, skills, troubled] = await Promise.all([
    gitVersion(),
    findSandbox(),
    backends.statuses(project, true),
    kit.workflows(),
    kit.skills(),
    troubles.list(),
  ]);
  const agents = statuses.filter(({ isDemo }) => !isDemo);
  const problems = [...kit.resolved.problems, ...workflows.problems, ...skills.problems];
  const findings: Finding[] = [
    { name: 'Node', state: 'ok', detail: process.versions.node, fix: null },
    gitFinding(git),
    sandbox.works
      ? { name: 'Sandbox', state: 'ok', detail: `bubblewrap, ${sandbox.path}`, fix: null }
      : { name: 'Sandbox', state: 'missing', detail: sandbox.problem, fix: sandbox.fix },
    ...agents.map(agentFinding),
    {
      name: 'Project',
      state: 'ok',
      detail: `${project.record.root}${project.view().git ? '' : ', without git'}`,
      fix: null,
    },
    ...problems.map((problem): Finding => ({
      name: 'File',
      state: 'warning',
      detail: describeProblem(problem),
      fix: null,
    })),
    ...troubled.map(({ detail }): Finding => ({ name: 'State', state: 'warning', detail, fix: 'skein recover' })),
  ];
  return { ready: agents.some(({ state }) => state === 'ready'), findings };
}

function gitFinding(version: string | null): Finding {
  if (version === null)
    return { name: 'git', state: 'missing', detail: 'Not found: tasks run in place', fix: INSTALL_GIT };
  if (!isNewerThan(OLDEST_GIT, version)) return { name: 'git', state: 'ok', detail: version, fix: null };
  return { name: 'git', state: 'warning', detail: `${version} is older than ${OLDEST_GIT}`, fix: INSTALL_GIT };
}

function agentFinding({ label, state, version, account, path, warning, fix }: BackendStatus): Finding {
  const standing = { ready: account, 'logged-out': 'not logged in', missing: 'Not found', broken: 'does not answer' }[
    state
  ];
  const detail = [[version, standing, path].filter(Boolean).join(', '), warning].filter(Boolean).join('. ');
  const isFine = state === 'ready' && warning === null;
  return { name: label, state: state === 'missing' ? 'missing' : isFine ? 'ok' : 'warning', detail, fix };
}
