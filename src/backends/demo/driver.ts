import { randomBytes } from 'node:crypto';
import type { Driver, Session, SessionOptions, TurnEnd } from '../backend.ts';
import { failedBy, TurnFailure } from '../common/turn-failure.ts';
import { TidyEvents } from '../tidy-events.ts';
import { FILE_PREFIX } from './check.ts';
import { respond } from './script.ts';
import { Stage } from './stage.ts';

/** The first part names the file, which a fork keeps. */
const SESSION_ID = /^([0-9a-f]{8})-[0-9a-f]{8}$/;

export const driver: Driver = {
  probe: async () => ({ version: null, loggedIn: true, account: 'No account: it calls no model', warning: null }),
  models: async () => [],
  open,
};

function open(options: SessionOptions): Session {
  const { resume, host } = options;
  const events = new TidyEvents((event) => host.emit(event));
  const fileId = resume ? SESSION_ID.exec(resume.id)?.[1] : randomId();
  const id = resume && resume.forkAt === undefined ? resume.id : `${fileId}-${randomId()}`;
  const unread: string[] = [];
  let turn: AbortController | null = null;
  let ended: Promise<TurnEnd> | undefined;

  async function play(interrupted: AbortSignal): Promise<TurnEnd> {
    try {
      if (fileId === undefined) throw new TurnFailure('no-session', `There is no demo session ${resume?.id}`);
      if (!ended) host.sessionOpened(id);
      const stage = new Stage(options, events, interrupted);
      for (const message of unread) await respond({ stage, options, file: `${FILE_PREFIX}${fileId}.md`, message });
      return { outcome: 'completed', bookmark: randomId() };
    } finally {
      turn = null;
      unread.length = 0;
      events.closeAll();
    }
  }

  return {
    async send({ text }) {
      if (turn) return failedBy('A turn is already running');
      const { signal } = (turn = new AbortController());
      unread.push(text);
      ended = play(signal).catch((error: unknown) => (signal.aborted ? { outcome: 'interrupted' } : failedBy(error)));
      return ended;
    },
    async steer({ text }) {
      if (!turn || turn.signal.aborted) return false;
      unread.push(text);
      return true;
    },
    interrupt: () => turn?.abort(),
    async close() {
      turn?.abort();
      await ended;
    },
  };
}

function randomId(): string {
  return randomBytes(4).toString('hex');
}
