import * as is from '../text/value-types.ts';
import { setting } from './setting.ts';

const MAX_MB = 1_048_576;

/** What the built-in agent's tools may do. */
export const NATIVE_TOOL_SETTINGS = {
  allowExec: setting({
    type: is.toggle,
    default: false,
    scope: 'project',
    help: 'Let the built-in agent run sandboxed commands in your own checkout without asking.',
    safest: false,
    loosens: (allowed) => allowed,
    cezar: { variables: ['CEZAR_ALLOW_EXEC'] },
  }),
  allowUnsafeExec: setting({
    type: is.toggle,
    default: false,
    scope: 'project',
    help: 'Let the built-in agent run commands outside the sandbox, without asking.',
    safest: false,
    loosens: (allowed) => allowed,
    cezar: { variables: ['CEZAR_ALLOW_UNSAFE_EXEC'] },
  }),
  execTimeout: setting({
    type: is.duration,
    default: 10 * 60_000,
    scope: 'project',
    help: 'How long the built-in agent waits for a command, unless it asks for another time.',
  }),
  execCpuSeconds: setting({
    type: is.integer(0, 31_536_000),
    default: 4 * 3600,
    scope: 'project',
    help: "CPU time for each process of the built-in agent's commands. 0 sets no limit.",
  }),
  execMemoryMb: setting({
    type: is.integer(0, MAX_MB),
    // This counts memory that is reserved and never used, of which sanitizers take terabytes.
    default: 0,
    scope: 'project',
    help: "Memory that each process of the built-in agent's commands may reserve. 0 leaves it to memoryLimitMb.",
  }),
  execFileMb: setting({
    type: is.integer(0, MAX_MB),
    default: 16_384,
    scope: 'project',
    help: "The largest file that the built-in agent's commands may write. 0 sets no limit.",
  }),
  execOpenFiles: setting({
    type: is.integer(0, 1_048_576),
    default: 65_536,
    scope: 'project',
    help: "Open files for each process of the built-in agent's commands. 0 sets no limit.",
  }),
  execOutputMb: setting({
    type: is.integer(1, 256),
    default: 64,
    scope: 'project',
    help: "Stop a command of the built-in agent's once it has printed this much.",
  }),
  memoryFile: setting({
    type: is.optional({ ...is.program, expected: 'the path of a file' }),
    default: null,
    scope: 'project',
    help: "The built-in agent's memory, from the project's root. Unset: MEMORY.md.",
    loosens: (file) => file !== null,
    cezar: { variables: ['MEMORY_PATH'] },
  }),
  skillsDir: setting({
    type: is.optional({ ...is.program, expected: 'the path of a folder' }),
    default: null,
    scope: 'user',
    help: "A further folder of skills, which win over the project's.",
    cezar: { variables: ['CEZAR_SKILLS_DIR'] },
  }),
  extensionsDir: setting({
    type: is.optional({ ...is.program, expected: 'the path of a folder' }),
    default: null,
    scope: 'user',
    help: 'A further folder of extension manifests for the built-in agent.',
    cezar: { variables: ['CEZAR_EXTENSIONS_DIR'] },
  }),
};
