import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import { Hono } from 'hono/tiny';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { hasCode, messageOf, SkeinError, type ErrorCode } from '../domain/errors.ts';
import type { Engine } from '../engine/engine.ts';
import { FIRST_OPERATIONS } from '../operations/first.ts';
import type { Operation } from '../operations/operation.ts';
import { audit } from './audit.ts';
import { requireCaller, sameOriginOnly } from './guards.ts';
import { servePage } from './page.ts';
import { readInput } from './request-input.ts';
import { STREAMS } from './streams.ts';
import type { Context, Env } from './context.ts';

const API = '/api/v1';

const STATUSES: Record<ErrorCode, ContentfulStatusCode> = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  internal: 500,
  unavailable: 503,
  disk_full: 507,
};

export function createApp(engine: Engine): Hono<Env> {
  let whole: Promise<Hono<Env>> | undefined;
  return appWith(engine, FIRST_OPERATIONS, async ({ req, env }) => {
    whole ??= import('../operations/table.ts').then(({ OPERATIONS }) => appWith(engine, OPERATIONS));
    return (await whole).fetch(req.raw, env);
  });
}

/** `passOn` gets the API requests that none of these operations is for. */
function appWith(
  engine: Engine,
  operations: Record<string, Operation>,
  passOn?: (context: Context) => Promise<Response>,
): Hono<Env> {
  const app = new Hono<Env>().use(sameOriginOnly);

  function admit(context: Context, operation?: Operation): { via: string } {
    requireCaller(context, engine.access, operation?.caller ?? 'user');
    const isPage = context.req.header('sec-fetch-site') !== undefined;
    context.env.outgoing.setHeader('cache-control', 'no-store').once('close', engine.lifetime.attend({ isPage }));
    return { via: isPage ? 'page' : 'api' };
  }

  for (const [name, operation] of Object.entries(operations)) {
    const [method = '', path = ''] = operation.route.split(' ');
    const handle = async (context: Context): Promise<Response> => {
      const { via } = admit(context, operation);
      const input = await readInput(context, operation.input, context.req.param());
      const note = (outcome: string, task: unknown = input.id): void =>
        method === 'GET' || operation.audited === false
          ? undefined
          : audit(engine, { operation: name, task, via, outcome });
      try {
        const output = await operation.run(engine, input, () => callerLeft(context));
        note('ok', name.startsWith('tasks.') && output instanceof Object ? Reflect.get(output, 'id') : undefined);
        return context.json(output);
      } catch (error) {
        note(asSkeinError(error).code);
        throw error;
      }
    };
    // The second route lets a client that has only the table's types call any operation.
    app.on(method, API + path, handle).post(`${API}/call/${name}`, handle);
  }
  for (const stream of STREAMS) {
    app.get(API + stream.path, (context) => {
      admit(context);
      stream.open(context, engine.tasks);
      return RESPONSE_ALREADY_SENT;
    });
  }
  return app
    .get(
      `${API}/openapi.json`,
      async (context) => (admit(context), context.json((await import('./openapi.ts')).describeApi())),
    )
    .all('/api/*', (context) => {
      if (passOn) return passOn(context);
      admit(context);
      throw new SkeinError(
        'not_found',
        `There is no ${context.req.method} ${context.req.path}. See ${API}/openapi.json`,
      );
    })
    .get('*', servePage)
    .onError((thrown, context) => {
      const { code, message } = asSkeinError(thrown);
      if (code === 'internal') engine.log('error', thrown.stack ?? message);
      if (code === 'unauthorized') context.header('www-authenticate', 'Bearer');
      return context.json({ error: { code, message } }, STATUSES[code]);
    });
}

function callerLeft({ env: { outgoing } }: Context): AbortSignal {
  if (outgoing.closed) return AbortSignal.abort();
  const left = new AbortController();
  outgoing.once('close', () => left.abort());
  return left.signal;
}

function asSkeinError(error: unknown): SkeinError {
  if (error instanceof SkeinError) return error;
  if (hasCode(error, 'ENOSPC', 'EDQUOT'))
    return new SkeinError('disk_full', 'The disk is full, so nothing was changed');
  return new SkeinError('internal', messageOf(error));
}
