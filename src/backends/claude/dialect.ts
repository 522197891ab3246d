import type { Dialect } from '../common/peer.ts';
import { text, wire } from '../common/wire.ts';

export const STREAM_JSON = ['-p', '--input-format', 'stream-json', '--output-format', 'stream-json', '--verbose'];

export const dialect: Dialect = {
  name: 'Claude Code',
  unwrap(message) {
    switch (message.type) {
      case 'control_request': {
        const params = wire(message.request);
        return { kind: 'request', id: message.request_id, method: text(params.subtype), params };
      }
      case 'control_response': {
        const { request_id: id, subtype, response, error } = wire(message.response);
        return { kind: 'reply', id, result: wire(response), error: subtype === 'error' ? text(error) : null };
      }
      case 'control_cancel_request':
        return { kind: 'withdrawal', id: message.request_id };
      default:
        return null;
    }
  },
  request: (id, subtype, params) => ({ type: 'control_request', request_id: id, request: { subtype, ...params } }),
  reply: (id, response) => ({ type: 'control_response', response: { subtype: 'success', request_id: id, response } }),
  refusal: (id, error) => ({ type: 'control_response', response: { subtype: 'error', request_id: id, error } }),
};
