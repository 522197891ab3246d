// An MCP server with one tool, which returns a picture. It proves that it was started by creating the file it is given.
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const [, , proof, picture] = process.argv;
writeFileSync(proof, '');

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  const result = {
    initialize: {
      protocolVersion: params?.protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: 'pictures', version: '1' },
    },
    'tools/list': { tools: [{ name: 'draw', description: 'Draws a picture', inputSchema: { type: 'object' } }] },
    'tools/call': {
      content: [
        { type: 'text', text: 'drawn' },
        { type: 'image', mimeType: 'image/png', data: picture },
      ],
    },
  }[method];
  const reply = result ? { result } : { error: { code: -32601, message: 'Method not found' } };
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }));
}
