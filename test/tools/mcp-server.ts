import { createInterface } from 'node:readline';

const inputSchema = { type: 'object', properties: { word: { type: 'string' } } };
const TOOLS = ['echo', 'picture', 'fail', 'crash', `odd.${'long'.repeat(20)}`].map((name) => ({
  name,
  description: `The ${name} tool`,
  inputSchema,
}));

interface Message {
  id?: number;
  method: string;
  params: { cursor?: string; name: string; arguments: { word?: string } };
}

function call({ name, arguments: input }: Message['params']) {
  if (name === 'crash') process.exit(1);
  if (name === 'picture') return { content: [{ type: 'image', mimeType: 'image/png', data: 'AAAA' }] };
  return {
    content: [{ type: 'text', text: `${process.env.GREETING ?? 'got'} ${input.word}` }],
    isError: name === 'fail',
  };
}

/** A small MCP server's answer to one message; null for a notification. */
export function answer({ id, method, params }: Message) {
  if (id === undefined) return null;
  const result = {
    initialize: () => ({
      protocolVersion: '2025-06-18',
      capabilities: { tools: {} },
      serverInfo: { name: 'small', version: '1' },
    }),
    'tools/list': () => (params?.cursor ? { tools: TOOLS.slice(2) } : { tools: TOOLS.slice(0, 2), nextCursor: 'more' }),
    'tools/call': () => call(params),
  }[method]?.();
  return JSON.stringify({
    jsonrpc: '2.0',
    id,
    ...(result ? { result } : { error: { code: -32601, message: 'No such method' } }),
  });
}

if (import.meta.filename === process.argv[1]) {
  console.log('Listening, and logging where it should not');
  for await (const line of createInterface(process.stdin)) console.log(answer(JSON.parse(line)) ?? '');
}
