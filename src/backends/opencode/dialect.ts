import type { Dialect } from '../common/peer.ts';
import { text, wire } from '../common/wire.ts';

/** What our plugin speaks on the server's stdin and stdout. Every other line of JSON is one of OpenCode's events. */
export const dialect: Dialect = {
  name: 'OpenCode',
  unwrap({ id, method, params, result }) {
    if (method !== undefined) return { kind: 'request', id, method: text(method), params: wire(params) };
    return result === undefined ? null : { kind: 'reply', id, result: wire(result), error: null };
  },
  request: (id, method) => ({ id, method }),
  reply: (id, result) => ({ id, result }),
  refusal: (id, error) => ({ id, error }),
};
