import { z } from 'zod';
import { Problem } from '../domain/problem.ts';
import { pageOf, wholePage } from '../domain/task-requests.ts';
import { operation } from './operation.ts';
import { InProject } from './projects.ts';

const Setting = z.object({
  key: z.string(),
  value: z.unknown(),
  default: z.unknown(),
  source: z.string(),
  scope: z.string(),
  variable: z.string(),
  help: z.string(),
});
const OneSetting = InProject.extend({ key: z.string().describe('The name of a setting') });

export const CONFIG_OPERATIONS = {
  'config.list': operation({
    summary: 'List every setting, its value and where that comes from',
    route: 'GET /config',
    input: InProject,
    output: pageOf(Setting).extend({ problems: z.array(Problem) }),
    run: async (engine, { project }) => {
      const { settings, problems } = (await engine.projects.resolve(project)).kit().describeSettings();
      return { ...wholePage(settings), problems };
    },
  }),
  'config.get': operation({
    summary: 'Show one setting',
    route: 'GET /config/:key',
    input: OneSetting,
    output: Setting,
    run: async (engine, { project, key }) => (await engine.projects.resolve(project)).kit().describeSetting(key),
  }),
  'config.set': operation({
    summary: 'Change one setting',
    route: 'PUT /config/:key',
    input: OneSetting.extend({
      value: z.string().nullable().describe('As it would be typed; null removes the setting from the file'),
      scope: z.enum(['user', 'project']).default('user').describe('Which file to write'),
    }),
    output: Setting,
    run: async (engine, { project, key, value, scope }) => {
      const kit = (await engine.projects.resolve(project)).kit();
      await kit.writeSetting(scope, key, value);
      engine.queue.review();
      return kit.describeSetting(key);
    },
  }),
};
