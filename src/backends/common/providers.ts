import { readFileSync } from 'node:fs';
import type { Environment } from '../../system/child.ts';
import { urlsInVariables } from './configured-urls.ts';

/**
 * The providers that agents with many of them have built in: how their ids start, how the names of their variables
 * start, and the hosts of their models and logins.
 */
const PROVIDERS: ReadonlyArray<[id: string, variables: string | null, ...hosts: string[]]> = [
  ['anthropic', 'ANTHROPIC', 'api.anthropic.com', 'platform.claude.com'],
  ['openai', 'OPENAI', 'api.openai.com', 'auth.openai.com', 'chatgpt.com'],
  ['azure', 'AZURE_(?:OPENAI|API|RESOURCE)', '*.openai.azure.com'],
  ['google', '(?:GEMINI_API|GOOGLE_GENERATIVE_AI)', 'generativelanguage.googleapis.com'],
  ['github-copilot', null, 'api.github.com', '*.githubcopilot.com'],
  ['opencode', 'OPENCODE_API', 'opencode.ai'],
  ['openrouter', 'OPENROUTER', 'openrouter.ai'],
  ['vercel', 'AI_GATEWAY', 'ai-gateway.vercel.sh'],
  ['baseten', 'BASETEN', 'inference.baseten.co'],
  ['cerebras', 'CEREBRAS', 'api.cerebras.ai'],
  ['deepseek', 'DEEPSEEK', 'api.deepseek.com'],
  ['fireworks', 'FIREWORKS', 'api.fireworks.ai'],
  ['groq', 'GROQ', 'api.groq.com'],
  ['kimi', 'KIMI', 'api.kimi.com'],
  ['minimax', 'MINIMAX', 'api.minimax.io', 'api.minimaxi.com'],
  ['mistral', 'MISTRAL', 'api.mistral.ai'],
  ['moonshot', 'MOONSHOT', 'api.moonshot.ai', 'api.moonshot.cn'],
  ['nvidia', 'NVIDIA_API', 'integrate.api.nvidia.com'],
  ['together', 'TOGETHER', 'api.together.ai', 'api.together.xyz'],
  ['xai', 'XAI', 'api.x.ai', 'auth.x.ai'],
  ['zai', '(?:ZAI|ZHIPU)', 'api.z.ai', 'open.bigmodel.cn'],
];

const belongsTo = (variables: string | null, name: string): boolean =>
  variables !== null && new RegExp(`^${variables}_`).test(name);

/** Credentials that open more than a model, such as those of AWS and GitHub, are left to `envPassthrough`. */
export function isProviderVariable(name: string): boolean {
  return PROVIDERS.some(([, variables]) => belongsTo(variables, name));
}

/** The hosts of the providers that have a variable set, or an entry in the JSON file of logins. */
export function providerHosts(environment: Environment, loginFile: string): string[] {
  const names = Object.keys(environment);
  const logins = loginsIn(loginFile);
  const used = PROVIDERS.filter(
    ([id, variables]) =>
      logins.some((login) => login.startsWith(id)) || names.some((name) => belongsTo(variables, name)),
  );
  return [
    ...used.flatMap(([, , ...hosts]) => hosts),
    ...urlsInVariables(environment, /^(?:ANTHROPIC|OPENAI|AZURE_OPENAI)_BASE_URL$/),
  ];
}

function loginsIn(file: string): string[] {
  try {
    return Object.keys(JSON.parse(readFileSync(file, 'utf8')) as object);
  } catch {
    return [];
  }
}
