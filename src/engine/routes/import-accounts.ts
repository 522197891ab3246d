import { existsSync } from 'node:fs';
import { findCodexLogin } from '../../accounts/imports/codex.ts';
import { findAgentMixerToken, findDevinKey } from '../../accounts/imports/tokens.ts';
import { readXezarAccounts } from '../../accounts/imports/xezar.ts';
import type { Account, Imported, ImportRequest } from '../../domain/account.ts';
import { SkeinError } from '../../domain/errors.ts';
import { OWN_LOGIN } from '../../domain/route.ts';

import type { Project } from '../projects/project.ts';
import type { AccountDesk } from './account-desk.ts';
import { idOf, type Accounts } from './accounts.ts';

type Parts = { accounts: Accounts; accountDesk: AccountDesk };

const FINDERS = { codex: findCodexLogin, devin: findDevinKey, agentmixer: findAgentMixerToken };

/** It only reads its source. */
export async function importAccounts(parts: Parts, project: Project, wanted: ImportRequest): Promise<Imported> {
  const { from, source, label = 'imported' } = wanted;
  if (from === 'xezar') {
    if (wanted.label !== undefined) throw new SkeinError('invalid', "xezar's accounts keep their ids as their labels");
    return importFromXezar(parts, project, source);
  }
  if (source === undefined) throw new SkeinError('invalid', 'source: name the file to import');
  const found = FINDERS[from](source);
  if ('credential' in found) {
    return { added: [parts.accountDesk.add(project, { backend: found.backend, label }, found.credential)], notes: [] };
  }
  const note = `The login stays in ${found.configDir}, and is shared. Never copy it: two copies sign each other out.`;
  return { added: [parts.accountDesk.add(project, { ...found, label })], notes: [note] };
}

/** It can be run again: what is there already stays as it is, the user's own defaults too. */
async function importFromXezar({ accounts, accountDesk }: Parts, project: Project, source?: string): Promise<Imported> {
  const shell = project.shell.variables;
  const list = readXezarAccounts(source, project.record.root, shell);
  const notes = list.skipped.map((what) => `Skipped. ${what}`);
  const added = new Set<string>();
  const labels = new Map<string, string>();
  for (const wanted of list.accounts) {
    const id = `${wanted.backend}/${wanted.label}`;
    try {
      if (!existsSync(wanted.configDir)) throw new SkeinError('invalid', `${wanted.configDir} does not exist`);
      const there = accounts.withHome(wanted.configDir, shell);
      const account: Pick<Account, 'label'> =
        there?.backend === wanted.backend ? there : accountDesk.add(project, wanted);
      if (there) notes.push(`${id} is here already${idOf(there) === id ? '' : `, as ${idOf(there)}`}.`);
      else added.add(id);
      labels.set(id, account.label);
    } catch (error) {
      if (!(error instanceof SkeinError)) throw error;
      notes.push(`Skipped. ${id}: ${error.message}`);
    }
  }
  for (const { scope, backend, label: theirs } of list.defaults) {
    const label = theirs === OWN_LOGIN ? theirs : labels.get(`${backend}/${theirs}`);
    const kit = project.kit();
    const [what, where] = [`${backend}/${label ?? theirs}`, scope === 'user' ? 'this machine' : 'this project'];
    const before = kit.writtenMap(scope, 'defaultAccounts')[backend];
    if (label === undefined) notes.push(`Skipped. The default of ${where}, ${what}, was not imported.`);
    else if (before !== undefined && before !== label)
      notes.push(`The default of ${where} stays ${backend}/${before}.`);
    else if (before === undefined && accounts.list().some((account) => idOf(account) === what)) {
      await accountDesk.makeDefault(project, what, scope);
      notes.push(`${what} is the default of ${where}${scope === 'user' ? '' : ', after "skein trust"'}.`);
    }
  }
  return { added: accountDesk.list(project).filter(({ id }) => added.has(id)), notes };
}
