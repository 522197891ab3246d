import { z } from 'zod';
import { GenerateCapabilities, GenerateRequest, GenerateResponse, GenerateTarget } from '../domain/generate.ts';
import { PlannedSteps } from '../domain/planned-steps.ts';
import { NewTask, Shell } from '../domain/task-requests.ts';
import { operation } from './operation.ts';

const load = () => import('../engine/generate/application.ts');

const environment = Shell.optional();

export const GENERATE_OPERATIONS = {
  'generate.run': operation({
    summary: 'Get one reply from a model, with no tools and nothing stored',
    route: 'POST /generate',
    input: GenerateRequest.extend({ environment }),
    output: GenerateResponse,
    async run(engine, { environment: given, ...request }, callerLeft) {
      const { generate, callerOf } = await load();
      return generate(engine, request, callerOf(engine, given), callerLeft());
    },
  }),
  'generate.qualify': operation({
    summary: 'Run the challenge that opens an account and model to generate',
    route: 'POST /generate/qualify',
    input: GenerateTarget.extend({ environment }),
    output: GenerateTarget,
    async run(engine, { environment: given, ...target }, callerLeft) {
      const { qualify, callerOf } = await load();
      return qualify(engine, target, callerOf(engine, given), callerLeft());
    },
  }),
  'generate.capabilities': operation({
    summary: 'Show which accounts and models can generate now',
    route: 'GET /generate/capabilities',
    input: z.strictObject({ environment }),
    output: GenerateCapabilities,
    async run(engine, { environment: given }) {
      const { capabilities, callerOf } = await load();
      return capabilities(engine, callerOf(engine, given));
    },
  }),
  'plans.propose': operation({
    summary: 'Have a model propose the steps of a task, without making it',
    route: 'POST /plans',
    input: NewTask.pick({
      prompt: true,
      project: true,
      workflow: true,
      backend: true,
      model: true,
      effort: true,
      account: true,
      route: true,
      environment: true,
    }),
    output: z.object({
      steps: PlannedSteps.describe('Send them, changed or not, as the steps of a new task'),
      fallback: z.string().nullable().describe('Why there is only one plain step'),
    }),
    run: async (engine, wanted, callerLeft) =>
      (await import('../engine/generate/plan.ts')).proposePlan(engine, wanted, callerLeft()),
  }),
};
