import type { AgentStep } from '../../domain/workflow.ts';

/** An agent step that is handed the task as it is, and sets nothing of its own. */
export function plainStep(id: string, name: string): AgentStep {
  return {
    kind: 'agent',
    id,
    name,
    prompt: '{{task}}',
    skill: null,
    backend: null,
    model: null,
    effort: null,
    allowedTools: null,
    bashAllowlist: [],
    verdictRole: null,
    claudeSettings: null,
  };
}
