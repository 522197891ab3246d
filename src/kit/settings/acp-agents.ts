import { shellWord } from '../../domain/shell-word.ts';
import { ADDED_NAME } from '../backend-names.ts';
import * as is from '../text/value-types.ts';
import { setting, type Setting } from './setting.ts';

const MAX_COMMAND_CHARACTERS = 2000;

/** The command is split into words later, so the folder is quoted. */
const withHome = (command: string, home: string): string =>
  command.startsWith('~/') ? shellWord(home) + command.slice(1) : command;

export const ACP_AGENTS: Setting<Record<string, string>> = setting({
  type: {
    ...is.mapOf(
      new RegExp(`^${ADDED_NAME}$`),
      'a map of lower-case name to command, such as goose=goose acp',
      MAX_COMMAND_CHARACTERS,
    ),
    expandHome: (agents, home) =>
      Object.fromEntries(Object.entries(agents).map(([name, command]) => [name, withHome(command, home)])),
  },
  default: {},
  scope: 'user',
  help: 'Further agents that speak ACP, each the backend acp:<name>. The layers are merged.',
  merge: (lower, higher) => ({ ...lower, ...higher }),
});
