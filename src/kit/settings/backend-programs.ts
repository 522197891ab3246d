import { CLI_LABELS } from '../backend-names.ts';
import * as is from '../text/value-types.ts';
import { setting, type Setting } from './setting.ts';

type ProgramRows = Record<`${keyof typeof CLI_LABELS}Bin`, Setting<string | null>>;

export const BACKEND_PROGRAMS = Object.fromEntries(
  Object.entries(CLI_LABELS).map(([id, label]) => [
    `${id}Bin`,
    setting({
      type: is.optional(is.program),
      default: null,
      scope: 'user',
      help: `The ${label} program. Unset: ${id} on PATH.`,
      xezar: { variables: [`XEZ_${id.toUpperCase()}_BIN`] },
    }),
  ]),
) as ProgramRows;
