import { join } from 'node:path';

export const SCRIPTED_ACP_AGENT: string = join(import.meta.dirname, '..', 'agents', 'scripted-acp-agent.mjs');

/** A prompt that makes the scripted ACP agent play `steps`. */
export const play = (...steps: object[]): string => `PLAY<<${JSON.stringify(steps)}>>`;
