import { SkeinError } from '../domain/errors.ts';
import type { Backend } from './backend.ts';
import { claude } from './claude/descriptor.ts';
import { codex } from './codex/descriptor.ts';
import { demo } from './demo/descriptor.ts';
import { native } from './native/descriptor.ts';
import { opencode } from './opencode/descriptor.ts';
import { pi } from './pi/descriptor.ts';

export const BACKENDS: readonly Backend[] = [claude, codex, opencode, pi, native, demo];

export const DEMO_BACKEND_ID: string = demo.id;

export function findBackend(id: string): Backend {
  const backend = BACKENDS.find((candidate) => candidate.id === id);
  if (backend) return backend;
  const known = BACKENDS.map((candidate) => candidate.id).join(', ');
  throw new SkeinError('invalid', `There is no backend "${id}". Choose one of: ${known}`);
}
