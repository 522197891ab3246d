import type { Model } from '../../backends/backend.ts';
import { findBackend } from '../../backends/registry.ts';
import { messageOf, SkeinError } from '../../domain/errors.ts';
import { didYouMean, quoted } from '../../kit/text/suggest.ts';
import type { BackendCatalog } from '../backend-catalog.ts';
import type { Project } from '../projects/project.ts';
import type { Accounts } from './accounts.ts';

type Parts = { accounts: Accounts; backends: BackendCatalog };
type Listed = Model & { backend: string; isDefault: boolean };

/** Of several backends, one that fails to answer is a problem to report, and costs the others nothing. */
export async function listModels(
  { accounts, backends }: Parts,
  project: Project,
  wanted: { backend?: string; account?: string; refresh?: boolean },
): Promise<{ items: Listed[]; problems: string[] }> {
  if (wanted.refresh) backends.forget();
  const asked = wanted.backend === undefined ? undefined : findBackend(wanted.backend.toLowerCase()).id;
  const account = wanted.account === undefined ? undefined : accounts.resolve(wanted.account, asked);
  if (asked && account && account.backend !== asked) throw new SkeinError('invalid', `That is no account of ${asked}`);
  const defaults = project.kit().settings.models;
  const modelsOf = async (backend: string): Promise<Listed[]> =>
    (await backends.models(project, backend, account)).map((model) => ({
      backend,
      ...model,
      isDefault: defaults[backend] === model.id,
    }));

  const only = asked ?? account?.backend;
  if (only !== undefined) return { items: await modelsOf(only), problems: [] };
  const ready = (await backends.statuses(project)).filter(({ state }) => state === 'ready');
  const lists = await Promise.allSettled(ready.map(({ id }) => modelsOf(id)));
  return {
    items: lists.flatMap((list) => (list.status === 'fulfilled' ? list.value : [])),
    problems: lists.flatMap((list, at) =>
      list.status === 'rejected' ? `${ready[at]?.label}: ${messageOf(list.reason)}` : [],
    ),
  };
}

/** A name that the CLI does not list is kept, with a warning: most take more names than they list. */
export async function chooseModel(
  { backends }: Parts,
  project: Project,
  { model, scope, ...wanted }: { backend: string; model: string | null; scope: 'user' | 'project' },
): Promise<{ backend: string; model: string | null; warning: string | null }> {
  const { id: backend, label } = findBackend(wanted.backend.toLowerCase());
  const kit = project.kit();
  if (model !== null && kit.settings.modelsLocked) throw new SkeinError('conflict', 'The modelsLocked setting is on');
  await kit.writeMapEntry(scope, 'models', backend, model);
  const inForce = kit.settings.models[backend] ?? null;
  if (inForce !== model)
    return {
      backend,
      model: inForce,
      warning: `The file was written, but another layer of the settings decides. See "skein config get models".`,
    };
  const offered =
    model === null
      ? []
      : await backends.models(project, backend).then(
          (all) => all.map(({ id }) => id),
          () => [],
        );
  const isUnlisted = model !== null && offered.length > 0 && !offered.includes(model);
  return {
    backend,
    model,
    warning: isUnlisted ? `${label} does not list ${quoted(model)}.${didYouMean(model, offered)}` : null,
  };
}
