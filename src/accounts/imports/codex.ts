import { lstatSync, readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { parseLine } from '../../store/line-file.ts';
import { readUserBytes } from '../../kit/text/user-file.ts';
import { readSource, refusal, requireOwnFile, type Found } from './source.ts';

const FILE = 'auth.json';
const filled = z.string().min(1);
const Login = z.union([
  z.object({ tokens: z.object({ access_token: filled, refresh_token: filled }) }),
  z.object({ OPENAI_API_KEY: filled }),
]);

/** What only a Codex home holds, and what a login alone leaves in one. */
const SIGN_OF_A_HOME = /^(?:sessions|installation_id|version\.json|history\.jsonl|state_\d+\.sqlite)$/;
const LEFT_BY_A_LOGIN = /^(?:auth\.json|config\.toml|log|\.?tmp|\.DS_Store)$/;

/** A refresh token works once, so two copies of a login sign each other out. The account shares the file's folder. */
export function findCodexLogin(given: string): Found {
  const source = readSource(given, FILE);
  const { file } = source;
  if (!Login.safeParse(parseLine(source.text)).success) {
    throw refusal(file, 'holds no Codex login: it must be JSON with "tokens" or "OPENAI_API_KEY"');
  }
  // Codex reads this very file, and takes nothing but plain UTF-8.
  if (parseLine(String(readUserBytes(file))) === undefined) {
    throw refusal(file, 'is not plain UTF-8, so Codex cannot read it. Save it as UTF-8 with no byte order mark.');
  }
  if (lstatSync(file).isSymbolicLink()) throw refusal(file, 'is a link. Name the file that it points to.');
  requireOwnFile(source);

  const configDir = dirname(file);
  const names = readdirSync(configDir);
  const isHome = names.some((name) => SIGN_OF_A_HOME.test(name)) || names.every((name) => LEFT_BY_A_LOGIN.test(name));
  if (basename(file) !== FILE || !isHome) {
    throw refusal(
      file,
      `is not the ${FILE} of a Codex home. The login is used where it lies, and its agent can write that folder. ` +
        `Move it, as ${FILE}, to a folder of its own. Do not copy it: two copies sign each other out.`,
    );
  }
  return { backend: 'codex', configDir };
}
