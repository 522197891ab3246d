import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { zstdDecompressSync } from 'node:zlib';
import { parseJson, wire, type Wire } from '../../src/backends/common/wire.ts';
import { claude } from '../agents/setups/claude.ts';
import { codex } from '../agents/setups/codex.ts';
import { CATALOGUE, CATALOGUE_PATH } from './catalogue.ts';
import { chatCompletions } from './chat-completions.ts';
import { generateContent } from './generate-content.ts';
import { messages } from './messages.ts';
import { responses } from './responses.ts';
import type { Step } from './script.ts';
import { callsOf, type Vocabulary } from './vocabulary.ts';
import type { Reply, WireFormat } from './wire-format.ts';

const FORMATS: readonly WireFormat[] = [messages, responses, chatCompletions, generateContent];
const PIECE = /.{1,12}/gsu;

export interface ModelRequest {
  path: string;
  headers: IncomingHttpHeaders;
  body: Wire;
}

export interface ModelServer {
  readonly url: string;
  /** Every request so far, including those it had no answer to. */
  readonly requests: readonly ModelRequest[];
  /** Lets every step that has this `hold` go on, now and later. */
  release(hold: string): void;
  close(): void;
}

/**
 * A model on 127.0.0.1 that plays the script in its prompt. Any number of agents with this vocabulary can share it.
 * With none, it serves Claude Code and Codex, which it tells apart by their wire formats.
 */
export async function startModel(vocabulary?: Vocabulary): Promise<ModelServer> {
  const requests: ModelRequest[] = [];
  const holds = new Map<string, PromiseWithResolvers<void>>();
  const holdNamed = (name: string) => holds.get(name) ?? holds.set(name, Promise.withResolvers()).get(name)!;

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ''] = (request.url ?? '').split('?');
    if (path === CATALOGUE_PATH) return replyFor({}, response).json(CATALOGUE);
    const bytes = await buffer(request);
    const isPacked = request.headers['content-encoding'] === 'zstd';
    const body = wire(parseJson((isPacked ? zstdDecompressSync(bytes) : bytes).toString()));
    requests.push({ path, headers: request.headers, body });
    const format = FORMATS.find((candidate) => path.endsWith(candidate.path));
    if (!format) return replyFor({ status: 404 }, response).json({ error: { message: 'Not scripted' } });
    const step = format.stepFor(body);
    const reply = replyFor(step, response, step.hold ? holdNamed(step.hold).promise : undefined);
    const calls = callsOf(step, vocabulary ?? (format === responses ? codex : claude).vocabulary, body);
    if (!step.status) return format.play({ ...step, calls }, body, reply);
    reply.json(format.errorBody(step.error ?? { type: 'api_error', message: 'A scripted failure' }));
  }

  const server = createServer((request, response) => {
    answer(request, response).then(
      () => response.end(),
      () => response.destroy(),
    );
  });
  // As a proxy, it records and refuses every attempt to reach another host.
  server.on('connect', (request, socket) => {
    requests.push({ path: request.url ?? '', headers: request.headers, body: {} });
    socket.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    release: (name) => holdNamed(name).resolve(),
    close: () => server.close().closeAllConnections(),
  };
}

function replyFor({ status = 200, headers }: Step, response: ServerResponse, released?: Promise<void>): Reply {
  function write(type: string, chunk: string): void {
    if (!response.headersSent) response.writeHead(status, { 'content-type': type, ...headers });
    response.write(chunk);
  }
  return {
    json: (body) => write('application/json', JSON.stringify(body)),
    event: (type, data) => write('text/event-stream', `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`),
    data: (body) => write('text/event-stream', `data: ${typeof body === 'string' ? body : JSON.stringify(body)}\n\n`),
    async *pieces(whole, isText) {
      for (const piece of whole.match(PIECE) ?? []) {
        yield piece;
        if (isText) await released;
      }
    },
  };
}
