import type { Backend, Session, SessionHost, SessionOptions } from '../../backends/backend.ts';
import { findBackend } from '../../backends/registry.ts';
import type { Workbench } from '../../backends/workbench.ts';
import { messageOf } from '../../domain/errors.ts';
import type { AgentEvent } from '../../domain/event.ts';
import type { AgentStep } from '../../domain/workflow.ts';
import type { RunContext } from './run-context.ts';
import { TurnReader } from './turn-reader.ts';

const READING_TOOLS = ['Read', 'Grep', 'Glob'];
const BRIEF =
  'Another agent has handed you one part of its task. Do only that part, and do not commit. It sees nothing but ' +
  'your last message, so put all that it needs there.';

type Job = Parameters<Workbench['delegate']>[0];

export interface Delegator {
  host: SessionHost;
  /** Opens a session as for `step`, but for these options. */
  open(backend: Backend, step: AgentStep, options: Partial<SessionOptions>): Promise<Session>;
}

/** A delegate never gets more than the step that it works for. */
export async function delegate(
  context: RunContext,
  step: AgentStep,
  delegator: Delegator,
  job: Job,
  signal: AbortSignal,
): ReturnType<Workbench['delegate']> {
  const reader = new TurnReader();
  let session: Session | undefined;
  const close = (): void => void session?.close();
  signal.addEventListener('abort', close);
  try {
    const backend = findBackend(job.backend, context.settings);
    requireSecrets(context, backend);
    session = await delegator.open(backend, stepFor(context, step, job), {
      resume: null,
      systemPrompt: job.readOnly ? `${BRIEF} Do not change any file.` : BRIEF,
      taskTools: [],
      host: {
        ...delegator.host,
        sessionOpened: () => {},
        emit(event) {
          if (event.type === 'text') reader.read(event);
          // The task's plan is that of its own agent.
          if (event.type !== 'plan') delegator.host.emit(nested(event, job.parent));
        },
      },
    });
    signal.throwIfAborted();
    const end = await session.send({ text: job.prompt, images: [] });
    if (end.outcome === 'completed') return { ok: true, text: reader.take().lastMessage ?? 'It ended without a word.' };
    return { ok: false, text: end.outcome === 'failed' ? end.message : `${backend.label} was interrupted.` };
  } catch (error) {
    return { ok: false, text: messageOf(error) };
  } finally {
    signal.removeEventListener('abort', close);
    await session?.close();
  }
}

function stepFor({ settings }: RunContext, step: AgentStep, job: Job): AgentStep {
  const models: Partial<Record<string, string>> = settings.models;
  const reading = READING_TOOLS.filter((name) => step.allowedTools?.includes(name) ?? true);
  return {
    ...step,
    backend: job.backend,
    model: settings.modelsLocked ? null : (job.model ?? models[job.backend] ?? null),
    effort: null,
    skill: null,
    claudeSettings: null,
    allowedTools: job.readOnly ? reading : step.allowedTools,
  };
}

/** Without a key that the task's shell had, the backend would bill another account. */
function requireSecrets({ shell }: RunContext, backend: Backend): void {
  const missing = shell.missing.filter((name) => backend.ownsVariable(name, shell.variables));
  if (missing.length > 0) throw new Error(`${backend.label} needs ${missing.join(', ')}, which a restart has lost.`);
}

function nested(event: AgentEvent, parent: string): AgentEvent {
  const nests = event.type === 'text' || event.type === 'thinking' || event.type === 'tool' || event.type === 'image';
  return nests ? { ...event, parent: event.parent ?? parent } : event;
}
