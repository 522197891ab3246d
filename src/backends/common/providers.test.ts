import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../../../test/support/folder-with.ts';
import { isProviderVariable, providerHosts } from './providers.ts';

test('opens the hosts of only the providers that have a key or a login', () => {
  const folder = folderWith({ 'auth.json': '{ "openai-codex": {}, "elsewhere.example": {} }' });
  expect(providerHosts({ GROQ_API_KEY: 'key' }, join(folder, 'auth.json'))).toEqual([
    'api.openai.com',
    'auth.openai.com',
    'chatgpt.com',
    'api.groq.com',
  ]);
  expect(providerHosts({}, join(folder, 'missing.json'))).toEqual([]);
});

test('passes on no credential that opens more than a model', () => {
  const names = [
    'OPENROUTER_API_KEY',
    'AWS_SECRET_ACCESS_KEY',
    'GITHUB_TOKEN',
    'AZURE_CLIENT_SECRET',
    'STRIPE_API_KEY',
  ];
  expect(names.filter(isProviderVariable)).toEqual(['OPENROUTER_API_KEY']);
});
