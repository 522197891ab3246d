import type { Wire } from '../../src/backends/common/wire.ts';
import type { Call, Step } from './script.ts';

const ACTIONS = ['write', 'shell', 'plan', 'question', 'subagent', 'taskTool', 'mcp'] as const;

type Action = (typeof ACTIONS)[number];

/** How one agent's tools spell what a step does, on any wire format. `request` is the one being answered. */
export type Vocabulary = { [Name in Action]?: (wanted: NonNullable<Step[Name]>, request: Wire) => Call };

export function callsOf(step: Step, vocabulary: Vocabulary, request: Wire): Call[] {
  function spell<Name extends Action>(action: Name): Call[] {
    const wanted = step[action];
    if (!wanted) return [];
    // An agent that lacks the tool is called all the same, and must cope.
    return [vocabulary[action]?.(wanted, request) ?? { name: action }];
  }
  return [...ACTIONS.flatMap(spell), ...(step.tool ? [step.tool] : [])];
}

/** The status of a plan's item, as every agent spells it. */
export const statusAt = (index: number): string => (index === 0 ? 'in_progress' : 'pending');

export const describedOptions = (labels: string[]): object[] => labels.map((label) => ({ label, description: label }));
