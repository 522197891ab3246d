import type { HttpBindings } from '@hono/node-server';
import type { Context as HonoContext } from 'hono';

export type Env = { Bindings: HttpBindings };
export type Context = HonoContext<Env>;
