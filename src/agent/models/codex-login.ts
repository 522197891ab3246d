import { join } from 'node:path';
import { codex } from '../../backends/codex/descriptor.ts';
import { TurnFailure } from '../../backends/common/turn-failure.ts';
import { amount, parseJson, text, wire, wires, type Wire } from '../../backends/common/wire.ts';
import { readUserText } from '../../kit/text/user-file.ts';
import type { Environment } from '../../system/child.ts';

/** The access token of Codex's login. It is never renewed here: a refresh token works once, and Codex owns it. */
export function readCodexLogin(environment: Environment): string {
  const token = text(wire(readCodexFile('auth.json', environment).tokens).access_token);
  if (token === '') throw new TurnFailure('auth', "Codex's auth.json holds no ChatGPT login. To log in: codex login");
  const expiry = amount(wire(parseJson(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString())).exp);
  if (expiry === 0 || expiry * 1000 > Date.now()) return token;
  throw new TurnFailure('auth', "Codex's login has expired. Start codex once to renew it, or run: codex login");
}

/** The models that Codex last heard this account can use, its first choice first. None if it has never run. */
export function codexModelIds(environment: Environment): string[] {
  return wires(readCodexFile('models_cache.json', environment).models)
    .filter(({ slug, visibility }) => visibility === 'list' && text(slug) !== '')
    .toSorted((a, b) => amount(a.priority) - amount(b.priority))
    .map(({ slug }) => text(slug));
}

function readCodexFile(name: string, environment: Environment): Wire {
  return wire(parseJson(readUserText(join(codex.cli?.configHome(environment) ?? '', name)) ?? ''));
}
