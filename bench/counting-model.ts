import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import type { Call } from '../test/model/script.ts';

const ANSWERED = '"tool_call_id":"step_';

export interface CountingModel extends AsyncDisposable {
  url: string;
  /** The bodies of the first and the latest request. */
  seen: { first: Buffer; latest: Buffer };
}

/**
 * A Chat Completions server that makes the call which `play` gives for each step, or for null ends the turn. It finds
 * the step without parsing the request, so that its own time does not grow with the conversation.
 */
export async function countingModel(
  play: (step: number) => Call | null | Promise<Call | null>,
): Promise<CountingModel> {
  const seen: CountingModel['seen'] = { first: Buffer.alloc(0), latest: Buffer.alloc(0) };
  async function answer(body: Buffer): Promise<string> {
    const at = body.lastIndexOf(ANSWERED) + ANSWERED.length;
    const step = at < ANSWERED.length ? 0 : Number.parseInt(body.toString('utf8', at, at + 8)) + 1;
    seen.latest = body;
    if (step === 0) seen.first = body;
    const call = await play(step);
    const toolCall = call && {
      index: 0,
      id: `step_${step}`,
      type: 'function',
      function: { name: call.name, arguments: JSON.stringify(call.input) },
    };
    const chunks = [
      { choices: [{ index: 0, delta: { role: 'assistant', content: call ? `Step ${step}.` : 'Done.' } }] },
      {
        choices: [
          { index: 0, delta: toolCall ? { tool_calls: [toolCall] } : {}, finish_reason: call ? 'tool_calls' : 'stop' },
        ],
      },
      { choices: [], usage: { prompt_tokens: Math.round(body.length / 4), completion_tokens: 20 } },
    ];
    return [...chunks.map((chunk) => JSON.stringify(chunk)), '[DONE]'].map((data) => `data: ${data}\n\n`).join('');
  }
  const server = createServer((request, response) => {
    if (request.method === 'GET') return void response.end('{"data":[{"id":"scripted"}]}');
    void buffer(request)
      .then(answer)
      .then((events) => response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    seen,
    [Symbol.asyncDispose]: async () => server.close().closeAllConnections(),
  };
}
