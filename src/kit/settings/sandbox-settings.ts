import { closesNetwork, isLooser, SandboxProfile, SERVICES } from '../../domain/sandbox.ts';
import { parseAddress } from '../../system/hosts.ts';
import { nearMiss } from '../text/suggest.ts';
import * as is from '../text/value-types.ts';
import { setting } from './setting.ts';

export const SANDBOX_SETTINGS = {
  sandbox: setting({
    type: is.oneOf(SandboxProfile.options),
    default: 'workspace',
    scope: 'project',
    help: 'How agents and checks are confined.',
    safest: 'workspace',
    meant: (typed) => nearMiss(typed, SandboxProfile.options.filter(closesNetwork)),
    loosens: (profile, usersOwn) => profile === 'none' || isLooser(profile, usersOwn),
  }),
  sandboxAllow: setting({
    type: is.namesOrPaths(SERVICES),
    default: [],
    scope: 'project',
    help: 'Credentials, sockets and paths that the sandbox opens up.',
    safest: [],
    loosens: (list) => list.length > 0,
  }),
  sandboxHosts: setting({
    type: is.wordsWhere(
      (word) => parseAddress(word) !== null,
      'a list such as example.com, *.example.com, localhost:5432',
    ),
    default: [],
    scope: 'project',
    help: 'What the offline profile may reach besides the model.',
    safest: [],
    loosens: (list) => list.length > 0,
  }),
};
