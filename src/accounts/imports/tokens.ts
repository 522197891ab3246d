import { parse, TomlError } from 'smol-toml';
import { readSource, refusal, requireOwnFile, type Found, type Source } from './source.ts';

const CLAUDE_TOKEN = /^sk-ant-oat\d\d-[\w-]{16,1024}$/;
const DEVIN_KEY = /^[!-~]{1,8192}$/;

/** Only the key is kept, so one that belongs to other servers would be sent to the wrong ones. */
const DEVIN_HOSTS = {
  api_server_url: 'server.codeium.com',
  devin_webapp_host: 'app.devin.ai',
  devin_api_url: 'api.devin.ai',
};

export function findAgentMixerToken(given: string): Found {
  const source = readSource(given, 'claude-oauth-token');
  const token = source.text.trim();
  if (!CLAUDE_TOKEN.test(token)) throw refusal(source.file, 'does not hold just one token from "claude setup-token"');
  requireOwnFile(source);
  return { backend: 'claude', credential: { CLAUDE_CODE_OAUTH_TOKEN: token } };
}

export function findDevinKey(given: string): Found {
  const source = readSource(given, 'credentials.toml');
  const fields = tomlOf(source);
  const key = fields.windsurf_api_key;
  if (typeof key !== 'string' || !DEVIN_KEY.test(key.trim()))
    throw refusal(source.file, 'has no usable windsurf_api_key');
  for (const [name, host] of Object.entries(DEVIN_HOSTS)) {
    const named = fields[name] ?? host;
    if (
      typeof named !== 'string' ||
      named
        .trim()
        .toLowerCase()
        .replaceAll(/^https:\/\/|\/$/g, '') !== host
    ) {
      throw refusal(
        source.file,
        `has a ${name} other than ${host}. Only a key for Devin's public service is imported.`,
      );
    }
  }
  requireOwnFile(source);
  return { backend: 'devin', credential: { WINDSURF_API_KEY: key.trim() } };
}

function tomlOf({ file, text }: Source): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    throw refusal(file, `is not valid TOML${error instanceof TomlError ? ` at line ${error.line}` : ''}`);
  }
}
