import { once } from 'node:events';
import { chmodSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { AGENT_BIN } from '../agents/scratch-agents.ts';
import { script } from '../model/script.ts';
import { fake } from '../support/fake-script.ts';
import { bubblewrap } from '../support/requires.ts';
import { Checkout } from '../support/scratch-repository.ts';
import { serveScratch } from '../support/scratch-skein.ts';
import { codexConfig, withAccounts } from './paying.ts';

const CLAUDE_TOKEN = `sk-ant-oat01-${'madeUp_-'.repeat(4)}`;
const DEVIN_KEY = 'made.up.devin.0451';

const importing =
  (skein) =>
  async (from, ...flags) => {
    const { stdout, stderr } = await skein.command(['accounts', `import-${from}`, ...flags, '--json']);
    expect(stdout + stderr).not.toMatch(/madeUp_|0451/);
    return JSON.parse(stdout);
  };

test('a token is imported from its file, reaches only its CLI, and is never shown', async () => {
  const skein = await serveScratch({ environment: { CLAUDE_CODE_OAUTH_TOKEN: 'made-up-ambient' } });
  const home = new Checkout(skein.userHome);
  const files = {
    '.agentmixer/claude-oauth-token': `\uFEFF${CLAUDE_TOKEN}\r\n`,
    'credentials.toml': `windsurf_api_key = "${DEVIN_KEY}"\r\ndevin_webapp_host = "https://app.devin.ai"\r\n`,
    'private.toml': `windsurf_api_key = "${DEVIN_KEY}"\napi_server_url = "https://devin.example.invalid"\n`,
    'broken.toml': `\nwindsurf_api_key = "${DEVIN_KEY}\n`,
  };
  home.write(files);
  const take = importing(skein);
  expect((await take('agentmixer', '--source', home.path('.agentmixer'))).added).toMatchObject([
    { id: 'claude/imported' },
  ]);
  expect((await take('devin', '--source', home.path('credentials.toml'), '--label', 'D')).added).toMatchObject([
    { id: 'devin/d' },
  ]);
  expect((await take('devin', '--source', home.path('private.toml'))).error.message).toContain(
    'api_server_url other than',
  );
  expect((await take('devin', '--source', home.path('broken.toml'))).error.message).toContain(
    'not valid TOML at line 2',
  );
  expect((await take('codex', '--source', home.path('broken.toml'))).error.message).toContain('holds no Codex login');
  expect(Object.keys(files).map((name) => home.read(name))).toEqual(Object.values(files));
  const stored = join(skein.home.accounts, 'claude/imported/credential.json');
  expect(statSync(stored).mode & 0o777).toBe(0o600);

  const shell = `test "$CLAUDE_CODE_OAUTH_TOKEN" = "$(grep -o 'sk-ant[^"]*' ${stored})" && echo same; env; cat ${home.path('credentials.toml')}`;
  const { id } = await skein.finish(fake({ shell }), { sandbox: 'none', account: ['imported'] });
  expect(skein.events(id).find(({ type }) => type === 'result').text).toMatch(/^same\n[^]*windsurf_api_key/);
  expect(JSON.stringify([skein.events(id), skein.turns(id), skein.output])).not.toMatch(/madeUp_|0451/);

  await skein.command(['accounts', 'login', 'imported']);
  expect(statSync(stored, { throwIfNoEntry: false })).toBeUndefined();
});

test("xezar's accounts and defaults are imported once, and a bad entry costs no other", async () => {
  const skein = await serveScratch();
  const home = new Checkout(skein.userHome);
  const entry = (id, configDir, provider = 'claude') => ({ id, provider, configDir, label: 'Any words' });
  const list = JSON.stringify({
    version: 1,
    accounts: [
      entry('work', '~/work'),
      entry('same', '~/.claude'),
      entry('gone', '~/gone'),
      entry('../up', '~/side'),
      entry('side', '~/side', 'codex'),
    ],
    defaults: { claude: 'work' },
    selections: { [skein.repository.root]: { codex: 'side' } },
  });
  home.write({ '.xezar/agent-accounts.json': list, 'work/file': '', 'side/file': '' });
  const { added, notes } = await importing(skein)('xezar');
  expect(added).toMatchObject([
    { id: 'claude/work', configDir: home.path('work'), isDefault: true },
    { id: 'codex/side' },
  ]);
  expect(notes.join('\n')).toMatch(
    /Account 4[^]*claude\/same is here already, as claude\/default[^]*gone does not exist/,
  );
  expect(JSON.parse(skein.repository.read('.skein/config.json'))).toEqual({ defaultAccounts: { codex: 'side' } });

  await skein.client.call('accounts.default', { account: 'claude/default' });
  expect(await importing(skein)('xezar')).toMatchObject({
    added: [],
    notes: expect.arrayContaining(['The default of this machine stays claude/default.']),
  });
  expect(home.read('.xezar/agent-accounts.json')).toBe(list);
});

const encoded = (part) => Buffer.from(JSON.stringify(part)).toString('base64url');
const claims = { 'https://api.openai.com/auth': { chatgpt_account_id: 'account-1', chatgpt_plan_type: 'plus' } };
const tokenSet = (number, exp) => ({
  id_token: `${encoded({ alg: 'none' })}.${encoded(claims)}.x`,
  access_token: `${encoded({ alg: 'none' })}.${encoded({ exp, ...claims })}.made-up-${number}`,
  refresh_token: `refresh-${number}`,
});

/** Each refresh token works once. */
async function startTokenServer() {
  const issuer = { url: '', newest: 0, reused: 0 };
  const server = createServer((request, response) => void answer(request, response));
  async function answer(request, response) {
    const { refresh_token } = await json(request);
    const isNewest = refresh_token === `refresh-${issuer.newest}`;
    if (!isNewest) issuer.reused++;
    const body = isNewest ? tokenSet(++issuer.newest, 4e9) : { error: { code: 'refresh_token_reused' } };
    response.writeHead(isNewest ? 200 : 401, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  }
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return Object.assign(issuer, { url: `http://127.0.0.1:${server.address().port}/token` });
}

test.skipIf(!bubblewrap)(
  'an imported Codex login and its owner take turns to refresh it, and neither is signed out',
  async () => {
    const { skein, calls, url } = await withAccounts();
    const issuer = await startTokenServer();
    const owner = new Checkout(join(skein.userHome, 'codex-work'));
    const home = new Checkout(skein.userHome);
    const expireLogin = ({ refresh_token }) =>
      owner.write({
        'auth.json': JSON.stringify({
          auth_mode: 'chatgpt',
          tokens: { ...tokenSet('old', 1), refresh_token, account_id: 'account-1' },
          last_refresh: '2020-01-01T00:00:00Z',
        }),
      });
    expireLogin(tokenSet(0));
    owner.write({ 'config.toml': `chatgpt_base_url = "${url}"\n${codexConfig(skein)}` });
    home.write({
      'bin/codex': `#!/bin/sh\nCODEX_REFRESH_TOKEN_URL_OVERRIDE=${issuer.url} exec ${AGENT_BIN}/codex "$@"\n`,
      'Downloads/auth.json': owner.read('auth.json'),
      'Downloads/taxes.pdf': '',
    });
    chmodSync(home.path('bin/codex'), 0o755);
    await skein.client.call('config.set', { key: 'codexBin', value: home.path('bin/codex') });

    const take = importing(skein);
    expect((await take('codex', '--source', home.path('Downloads/auth.json'))).error.message).toContain(
      'a folder of its own',
    );
    expect((await take('codex', '--source', owner.path('auth.json'))).added).toMatchObject([{ configDir: owner.root }]);
    expect((await take('codex', '--source', owner.root, '--label', 'again')).error.message).toContain(
      'home of codex/imported',
    );

    expect((await skein.finish(script({ text: 'One.' }), { account: ['imported'] })).error).toBeNull();
    expireLogin(JSON.parse(readFileSync(owner.path('auth.json'), 'utf8')).tokens);
    // The owner's own shell, in which that folder is simply the CLI's home.
    const asOwner = { backend: 'codex', variables: { CODEX_HOME: owner.root }, sandbox: 'none' };
    expect((await skein.finish(script({ text: 'Two.' }), asOwner)).error).toBeNull();
    expect([calls.map(({ payer }) => payer), issuer.reused]).toEqual([['1', '2'], 0]);
  },
);
