import { BACKGROUND_TOOLS } from './commands/background.ts';
import { execCommand } from './commands/exec.ts';
import type { Tool } from './define.ts';
import { readFile, readFileRange } from './files/read.ts';
import { editFile, writeFile } from './files/write.ts';

/** In every prompt, so each word here is paid for at every step. */
export const CORE_TOOLS: readonly Tool[] = [readFile, writeFile, editFile, execCommand];

export const FURTHER_TOOLS: readonly Tool[] = [readFileRange, ...BACKGROUND_TOOLS];
