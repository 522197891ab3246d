import { messageOf, SkeinError } from '../../domain/errors.ts';
import type { Backend, CliContext, Driver, Login } from '../backend.ts';
import { CliSession } from '../common/cli-session.ts';
import { Peer, unsupported } from '../common/peer.ts';
import { TurnFailure } from '../common/turn-failure.ts';
import { text, wire, type Wire } from '../common/wire.ts';
import { connect, dialectOf, shakeHands, toFailure } from './connection.ts';
import { modelsOf } from './open-session.ts';
import type { Preset } from './preset.ts';
import { prepare } from './protocol.ts';

const INQUIRY_DEADLINE_MS = 30_000;

export function acpDriver(backend: Backend, preset: Preset): Driver {
  return {
    async probe(context): Promise<Login> {
      const { version, session } = await lookIn(backend, preset, context);
      const account = session && preset.account(context.environment);
      return { version, loggedIn: session !== null, account, warning: null };
    },
    async models(context) {
      const { session } = await lookIn(backend, preset, context);
      const listed = modelsOf(session ?? {});
      return preset.models?.(listed, context.environment) ?? listed;
    },
    open: (options) => new CliSession(options, (_, released) => prepare(backend, preset, options, released)),
  };
}

/** The protocol tells of a login and of models only by opening a session, which is null if it wants a login first. */
async function lookIn(
  { label }: Backend,
  preset: Preset,
  { launch, environment }: CliContext,
): Promise<{ version: string | null; session: Wire | null }> {
  const { args, variables } = preset.launch(environment, []);
  const refuse = (method: string): Promise<never> => Promise.reject(unsupported(method));
  const peer = new Peer(launch(args, variables), dialectOf(label), {
    onMessage: (message) => void connection.receive(message),
    onGarbage() {},
    onRequest: refuse,
  });
  const connection = connect(peer, refuse);
  const deadline = setTimeout(() => void peer.stop(), INQUIRY_DEADLINE_MS);
  let version: string | null = null;
  try {
    version = text(wire((await shakeHands(connection.agent, preset)).agentInfo).version) || null;
    // Away from any project, whose own configuration could make the agent run programs.
    return { version, session: wire(await connection.agent.request('session/new', { cwd: '/', mcpServers: [] })) };
  } catch (error) {
    const failure = toFailure(error, preset);
    if (failure instanceof TurnFailure && failure.kind === 'auth') return { version, session: null };
    throw new SkeinError('unavailable', `${label} did not answer: ${messageOf(failure)}`, { cause: error });
  } finally {
    clearTimeout(deadline);
    await peer.stop();
  }
}
