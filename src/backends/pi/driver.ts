import type { CliContext, Driver, Login, Model } from '../backend.ts';
import { CliSession } from '../common/cli-session.ts';
import { inquire, versionOf } from '../common/inquire.ts';
import { loginWith } from '../common/provider-login.ts';
import { text, wire, wires, type Wire } from '../common/wire.ts';
import { dialect } from './dialect.ts';
import { prepare } from './protocol.ts';

const RUN_NOTHING = ['--mode', 'rpc', '--offline', '--no-session', '--no-mcp', '--no-approve'];
const USUAL_EFFORTS = ['off', 'minimal', 'low', 'medium', 'high'];
/** A model has these only if it says so. */
const FURTHER_EFFORTS = ['xhigh', 'max'];

export const driver: Driver = { probe, models, open: (options) => new CliSession(options, prepare) };

/** pi lists only the models of providers that it has credentials for. */
function usableModels({ launch }: CliContext): Promise<Wire[]> {
  return inquire(launch(RUN_NOTHING), dialect, async (peer) => wires((await peer.call('get_available_models')).models));
}

async function probe(context: CliContext): Promise<Login> {
  const [version, usable] = await Promise.all([versionOf(context), usableModels(context)]);
  return loginWith(
    version,
    usable.map(({ provider }) => text(provider)),
  );
}

async function models(context: CliContext): Promise<Model[]> {
  return (await usableModels(context)).map(({ provider, id, name, reasoning, thinkingLevelMap }) => {
    const levels = wire(thinkingLevelMap);
    const efforts = [
      ...USUAL_EFFORTS.filter((level) => levels[level] !== null),
      ...FURTHER_EFFORTS.filter((level) => levels[level]),
    ];
    return {
      id: `${text(provider)}/${text(id)}`,
      label: `${text(name)} (${text(provider)})`,
      efforts: reasoning ? efforts : [],
    };
  });
}
