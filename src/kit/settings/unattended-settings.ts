import * as is from '../text/value-types.ts';
import { setting } from './setting.ts';

export const UNATTENDED_SETTINGS = {
  autonomous: setting({
    type: is.toggle,
    default: false,
    scope: 'project',
    help: 'New tasks tell their agent to decide its own questions. Approvals and budgets still wait for you.',
    xezar: { user: { path: 'composerDefaults.autonomous' }, variables: ['XEZ_AUTONOMOUS_DEFAULT'] },
  }),
  autonomousAnswers: setting({
    type: is.integer(1, 100),
    default: 40,
    scope: 'project',
    help: 'How many questions of one autonomous task are answered that way. Later ones wait for you.',
  }),
  autoContinue: setting({
    type: is.toggle,
    default: true,
    scope: 'project',
    help: 'Go on with a turn that ended at a limit of output tokens or of replies.',
  }),
  autoContinueTimes: setting({
    type: is.integer(1, 16),
    default: 3,
    scope: 'project',
    help: 'How often in a row that is done.',
  }),
  autoContinueWithin: setting({
    type: is.duration,
    default: 10 * 60_000,
    scope: 'project',
    help: 'For how long after the first of those limits it is done.',
  }),
  monitoring: setting({
    type: is.toggle,
    default: true,
    scope: 'project',
    help: 'Wake an agent that ended its turn still monitoring something. Off: its step ends there.',
  }),
  hooks: setting({
    type: is.toggle,
    default: false,
    scope: 'user',
    help: 'Run the programs that you have pinned and enabled with `skein hooks`.',
    safest: false,
  }),
  judge: setting({
    type: is.toggle,
    default: false,
    scope: 'user',
    help: 'Ask the judge about routes, continuing and what context to keep.',
    safest: false,
  }),
  judgeUrl: setting({
    // Checked when it is used, so that a mistyped one does not fall back to the default.
    type: is.text('an https address'),
    default: 'https://api.typesafe.ai/v1/systemone',
    scope: 'user',
    help: "The judge's System One endpoint.",
  }),
  judgeAccount: setting({
    type: is.optional(is.text('the name of an account', 240)),
    default: null,
    scope: 'user',
    help: 'An account of yours that judges in place of System One.',
  }),
  judgeModel: setting({
    type: is.optional(is.text('the name of a model', 200)),
    default: null,
    scope: 'user',
    help: "The judge's model. Unset: jev-latest, or that account's default.",
  }),
  contextTrimming: setting({
    type: is.toggle,
    default: true,
    scope: 'project',
    help: 'The built-in agent replaces old tool results by markers before it resorts to a summary.',
  }),
};
