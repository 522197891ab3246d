import { BACKGROUND_TOOLS } from './commands/background.ts';
import { execCommand } from './commands/exec.ts';
import type { Tool } from './define.ts';
import { ARRANGING_TOOLS } from './files/arrange.ts';
import { INSPECTING_TOOLS } from './files/inspect.ts';
import { readFile, readFileRange } from './files/read.ts';
import { grepText, searchCode, searchFiles } from './files/search.ts';
import { editFile, writeFile } from './files/write.ts';
import { AUTH_TOOLS } from './host/auth.ts';
import { DIAGNOSTIC_TOOLS } from './host/diagnostics.ts';
import { TERMUX_TOOLS } from './host/termux.ts';
import { saveMemory } from './memory.ts';
import { plan } from './plan.ts';
import { SKILL_TOOLS } from './skills.ts';
import { FETCHING_TOOLS } from './network/fetch.ts';
import { PROBING_TOOLS } from './network/probes.ts';
import { searchWeb } from './network/search-web.ts';

/** In every prompt, so each word here is paid for at every step. */
export const CORE_TOOLS: readonly Tool[] = [readFile, writeFile, editFile, execCommand, searchCode, searchFiles, plan];

export const FURTHER_TOOLS: readonly Tool[] = [
  readFileRange,
  grepText,
  ...INSPECTING_TOOLS,
  ...ARRANGING_TOOLS,
  ...BACKGROUND_TOOLS,
  searchWeb(),
  ...FETCHING_TOOLS,
  ...PROBING_TOOLS,
  saveMemory,
  ...SKILL_TOOLS,
  ...DIAGNOSTIC_TOOLS,
  ...AUTH_TOOLS,
  ...TERMUX_TOOLS,
];
