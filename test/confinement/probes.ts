import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished } from 'vitest';
import type { InputOf } from '../../src/operations/table.ts';
import { fake } from '../support/fake-script.ts';
import type { ScratchSkein } from '../support/scratch-skein.ts';
import { workflowFile } from '../support/workflow-file.ts';

/** A script that tries each command, and prints the numbers of those that succeed. */
export function probeScript(commands: readonly string[], label = ''): string {
  const lines = commands.map((command, index) => `(${command}) >/dev/null 2>&1 && echo "worked ${label}${index}."`);
  return `${lines.join('\n')}\ntrue`;
}

export function outputOf(skein: ScratchSkein, id: string): string {
  return skein
    .events(id)
    .map((event) => (event.type === 'output' || event.type === 'result' ? (event.text ?? '') : ''))
    .join('');
}

export function worked(commands: readonly string[], output: string, label = ''): string[] {
  return commands.filter((_command, index) => output.includes(`worked ${label}${index}.`));
}

/** Runs each command as an agent or as a check, and returns those that succeeded. */
export async function succeeding(
  skein: ScratchSkein,
  commands: readonly string[],
  { as = 'agent', ...options }: Partial<InputOf<'tasks.create'>> & { as?: string } = {},
): Promise<string[]> {
  const command = probeScript(commands);
  if (as === 'check') skein.repository.write(workflowFile({ id: 'c', command }));
  const { id, error } = await skein.finish(fake({ shell: command }), {
    ...options,
    ...(as === 'check' && { workflow: 'w' }),
  });
  expect(error).toBeNull();
  return worked(commands, outputOf(skein, id));
}

export function noticesOf(skein: ScratchSkein, id: string) {
  return skein.events(id).filter((event) => event.type === 'notice');
}

/** A server on the loopback, for as long as the test lasts. */
export async function serveLocally(
  listener: RequestListener = (_request, response) => response.end('hello'),
): Promise<{ server: Server; port: number; address: string; url: string }> {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address() as AddressInfo;
  return { server, port, address: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}` };
}

/** A command that fetches the URL as most programs would: straight for the loopback, else by the proxy. */
export function get(url: string): string {
  return `curl -fsS ${url}`;
}

export function getByProxy(url: string, flags = ''): string {
  return `curl -fsS --noproxy "" -x "$HTTP_PROXY" ${flags} ${url}`;
}
