import { z } from 'zod';
import { pageOf, wholePage } from '../domain/task-requests.ts';
import { operation } from './operation.ts';
import { InProject } from './projects.ts';

const load = () => import('../engine/routes/models.ts');

const Model = z.object({
  backend: z.string(),
  id: z.string(),
  label: z.string(),
  efforts: z.array(z.string()),
  isDefault: z.boolean(),
});

export const MODEL_OPERATIONS = {
  'models.list': operation({
    summary: 'List the models of each backend that is ready',
    route: 'GET /models',
    input: InProject.extend({
      backend: z.string().optional().describe('Only this backend'),
      account: z.string().optional().describe('Only what this account is offered'),
      refresh: z.boolean().optional().describe('Ask each CLI again'),
    }),
    output: pageOf(Model).extend({ problems: z.array(z.string()) }),
    run: async (engine, { project, ...wanted }) => {
      const { items, problems } = await (
        await load()
      ).listModels(engine, await engine.projects.resolve(project), wanted);
      return { ...wholePage(items), problems };
    },
  }),
  'models.default': operation({
    summary: 'Use this model for steps of its backend that name none',
    route: 'POST /models/default',
    input: InProject.extend({
      backend: z.string(),
      model: z
        .string()
        .trim()
        .min(1)
        .max(200)
        .regex(/^[^,]*$/, 'cannot hold a comma')
        .nullable()
        .describe("null goes back to the CLI's own default"),
      scope: z.enum(['user', 'project']).default('user').describe('Which file to write'),
    }),
    output: z.object({
      backend: z.string(),
      model: z.string().nullable().describe('The one now in force'),
      warning: z.string().nullable(),
    }),
    run: async (engine, { project, ...wanted }) =>
      (await load()).chooseModel(engine, await engine.projects.resolve(project), wanted),
  }),
};
