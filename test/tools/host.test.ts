import { availableParallelism } from 'node:os';
import { describe, expect, test } from 'vitest';
import { MODEL_KEY, scratchTools } from './scratch-tools.ts';

test('system_info and which describe the machine', async () => {
  const { ok, fails, cwd, root } = await scratchTools({
    programs: { mine: '' },
    files: { 'bin/peek': { link: '../home/.ssh/tool' }, 'home/.ssh/tool': '' },
  });
  const info = await ok('system_info');
  for (const line of [`cwd: ${cwd}`, `cpus: ${availableParallelism()}`]) expect(info).toContain(line);
  expect(info).toMatch(/page size: \d{4,}/);
  expect(await ok('which', { name: 'mine' })).toBe(`${root}/bin/mine`);
  await ok('exec_command', { argv: ['chmod', '+x', '../home/.ssh/tool'] });
  expect(await fails('which', { name: 'peek' })).toContain('not on PATH');
});

test('env_get and auth_status show what is set, and no secret', async () => {
  const variables = {
    OPENROUTER_MODEL: 'maker/model',
    HTTPS_PROXY: 'http://sam:hunter2@proxy.invalid',
    OTHER: 'private',
  };
  const { ok, fails } = await scratchTools({
    variables,
    programs: { codex: '' },
    files: { 'home/.codex/auth.json': '{"token":"hunter2"}' },
  });
  expect(await ok('env_get', { name: 'OPENROUTER_MODEL' })).toBe('OPENROUTER_MODEL=maker/model');
  expect(await ok('env_get', { name: 'OPENROUTER_API_KEY' })).toBe('OPENROUTER_API_KEY is set, and secret');
  expect(await fails('env_get', { name: 'OTHER' })).toContain('not among');
  const status = await ok('auth_status');
  expect(status).toMatch(/OPENROUTER_API_KEY: set\nOPENAI_API_KEY: not set.*codex: installed, has a login file/s);
  expect(status + (await ok('env_get'))).not.toMatch(new RegExp(`hunter2|private|${MODEL_KEY}`));
});

test("auth_login runs the provider's own program, always after asking, and without the agent's keys", async () => {
  const { ok, fails, host, approveAll } = await scratchTools({
    programs: { codex: 'echo "$@" "[$OPENROUTER_API_KEY]"' },
    settings: { allowUnsafeExec: true },
  });
  expect(await ok('auth_login', { provider: 'copilot', host: 'git.example', dry_run: true })).toBe(
    'copilot login --host git.example',
  );
  expect(await fails('auth_login', { provider: 'copilot', host: '--other', dry_run: true })).toContain('Mend');
  expect(await fails('auth_login', { provider: 'codex' })).toContain('refused');
  expect(host.events).toEqual([]);
  approveAll();
  expect(await ok('auth_login', { provider: 'codex' })).toBe('login --device-auth []\n');
});

describe('Termux', () => {
  const recording = 'printf "%s|" "${0##*/}" "$@" >> calls; cat >> calls; echo >> calls';
  const silent = ['clipboard-set', 'notification', 'vibrate', 'wake-lock', 'wake-unlock'];

  test('each tool runs its own command, with text kept as text', async () => {
    const programs = {
      ...Object.fromEntries(silent.map((name) => [`termux-${name}`, recording])),
      'termux-battery-status': `echo '{"percentage":80}'`,
      'termux-wifi-connectioninfo': `echo '{"ssid":"nest"}'`,
      'termux-clipboard-get': 'printf copied',
    };
    const { ok, fails, read } = await scratchTools({
      programs,
      files: { 'home/storage/shared': { link: '/storage/emulated/0' } },
    });
    expect(await ok('termux_battery_status')).toContain('"percentage":80');
    expect(await ok('termux_wifi_info')).toContain('nest');
    expect(await ok('termux_clipboard_get')).toBe('copied');
    await ok('termux_clipboard_set', { text: '-h $(id)' });
    await ok('termux_notification', { title: 'T', content: '--action id' });
    await ok('termux_vibrate', { duration_ms: 40 });
    for (const duration_ms of ['1; id', 60_000]) await fails('termux_vibrate', { duration_ms });
    for (const action of ['acquire', 'release']) await ok('termux_wake_lock', { action });
    expect(read('calls').split('\n')).toEqual([
      'termux-clipboard-set|-h $(id)',
      'termux-notification|--title|T|--content|--action id|',
      'termux-vibrate|-d|40|',
      'termux-wake-lock|',
      'termux-wake-unlock|',
      '',
    ]);
    expect(await ok('termux_api_status')).not.toContain('missing');
    expect(await ok('termux_info')).toMatch(/wake-lock: installed.*setup-storage: missing/s);
    expect(await ok('termux_storage_status')).toContain('shared: /storage/emulated/0\ndownloads: missing');
  });

  test('a missing command says what to install, and a failure with exit code 0 is a failure', async () => {
    const programs = {
      'termux-wifi-connectioninfo': `echo '{"API_ERROR":"Location is off"}'`,
      'termux-wake-lock': 'echo No service >&2',
    };
    const { ok, fails } = await scratchTools({ programs });
    expect(await fails('termux_battery_status')).toContain('pkg install termux-api');
    expect(await ok('termux_api_status')).toContain('pkg install termux-api');
    expect(await ok('termux_storage_status')).toContain('termux-setup-storage');
    expect(await fails('termux_wifi_info')).toBe('Location is off');
    expect(await fails('termux_wake_lock', { action: 'acquire' })).toBe('No service');
  });

  test('with no sandbox, the clipboard needs approval', async () => {
    const { fails } = await scratchTools({
      programs: { 'termux-clipboard-get': 'echo copied' },
      session: { confinement: 'guarded' },
    });
    expect(await fails('termux_clipboard_get')).toContain('refused');
  });
});
