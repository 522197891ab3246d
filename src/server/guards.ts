import type { MiddlewareHandler } from 'hono';
import { SkeinError } from '../domain/errors.ts';
import type { Access } from '../engine/access.ts';
import type { Caller } from '../operations/operation.ts';
import type { Context, Env } from './context.ts';

/** Any port, since a tunnel may change it. A page that rebinds its own name to loopback still sends that name. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d{1,5})?$/i;

const SECURITY_HEADERS = {
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "worker-src 'self'",
    'frame-src http://localhost:*',
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; '),
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
  'referrer-policy': 'same-origin',
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
};

export const sameOriginOnly: MiddlewareHandler<Env> = async (context, next) => {
  for (const [name, value] of Object.entries(SECURITY_HEADERS)) context.env.outgoing.setHeader(name, value);
  const host = context.req.header('host') ?? '';
  const origin = context.req.header('origin');
  if (!LOOPBACK_HOST.test(host)) throw new SkeinError('forbidden', 'Skein answers only to 127.0.0.1 and localhost');
  if (origin !== undefined && origin !== `http://${host}`) {
    throw new SkeinError('forbidden', 'Skein answers only its own page');
  }
  await next();
};

export function requireCaller(context: Context, access: Access, caller: Caller): void {
  if (caller === 'anyone') return;
  const credential = /^Bearer +(\S+)$/i.exec(context.req.header('authorization') ?? '')?.[1] ?? '';
  if (caller === 'link' ? access.spendLink(credential) : access.isToken(credential)) return;
  throw new SkeinError(
    'unauthorized',
    caller === 'link'
      ? 'This link has been used or has expired. Run "skein open" for a new one.'
      : 'Send the output of "skein token" as the bearer credential, or run "skein open" to sign a browser in.',
  );
}
