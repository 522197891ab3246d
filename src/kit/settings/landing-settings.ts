import { LandMethod } from '../../domain/land-method.ts';
import * as is from '../text/value-types.ts';
import { setting } from './setting.ts';

export const LANDING_SETTINGS = {
  check: setting({
    type: is.optional(is.text('a shell command')),
    default: null,
    scope: 'project',
    help: "Must pass on the combined result of a landing, as must the tasks' own checks.",
  }),
  landMethod: setting({
    type: is.oneOf(LandMethod.options),
    default: 'squash',
    scope: 'project',
    help: 'What a landed task becomes: one commit, a merge commit, or its own commits in a line.',
  }),
};
