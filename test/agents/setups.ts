import type { AgentSetup } from './agent-setup.ts';
import { claude } from './setups/claude.ts';
import { codex } from './setups/codex.ts';
import { opencode } from './setups/opencode.ts';
import { pi } from './setups/pi.ts';

/** The contract and confinement suites run once for each. */
export const SETUPS: readonly AgentSetup[] = [claude, codex, opencode, pi];
