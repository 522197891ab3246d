import type { AgentSetup } from './agent-setup.ts';
import { claude } from './setups/claude.ts';
import { codex } from './setups/codex.ts';

/** The contract and confinement suites run once for each. */
export const SETUPS: readonly AgentSetup[] = [claude, codex];
