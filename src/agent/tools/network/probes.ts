import { once } from 'node:events';
import { connect, isIPv6 } from 'node:net';
import { z } from 'zod';
import { messageOf, SkeinError } from '../../../domain/errors.ts';
import { defineTool } from '../define.ts';
import { pinnedTo, resolveAllowed } from './reach.ts';

const traits = { kind: 'web', policy: 'WebFetch', effect: 'reads' } as const;
const Host = z.string().trim().min(1).max(253);

/** Spelt as in a URL, so that one host has one name before the sandbox's list. */
function hostnameOf(host: string): string {
  const url = URL.parse(`http://${isIPv6(host) ? `[${host}]` : host}:1/`);
  if (url && url.href === `http://${url.hostname}:1/`) return url.hostname;
  throw new SkeinError('invalid', `Give a host name or an IP address alone, not "${host}".`);
}

export const PROBING_TOOLS = [
  defineTool({
    ...traits,
    name: 'dns_lookup',
    description: "Resolve a host's IPv4 and IPv6 addresses.",
    input: { host: Host },
    async run({ host }, call) {
      const addresses = await resolveAllowed(call, hostnameOf(host), null, 'dns_lookup');
      return addresses.map(({ family, address }) => `${family === 4 ? 'A' : 'AAAA'} ${address}`).join('\n');
    },
  }),
  defineTool({
    ...traits,
    name: 'tcp_check',
    description: 'Check whether a TCP port accepts a connection, and how fast.',
    input: {
      host: Host,
      port: z.int().min(1).max(65_535),
      timeout: z.number().positive().max(60).default(5).describe('Seconds'),
    },
    async run({ host, port, timeout }, call) {
      const hostname = hostnameOf(host);
      const addresses = await resolveAllowed(call, hostname, port, 'tcp_check');
      const started = performance.now();
      const socket = connect({ ...pinnedTo(addresses), host: hostname, port, timeout: timeout * 1000 });
      socket.on('timeout', () => socket.destroy(new Error(`no answer in ${timeout} s`)));
      try {
        await once(socket, 'connect', { signal: call.signal });
        return `${hostname}:${port} accepted a connection in ${Math.round(performance.now() - started)} ms.`;
      } catch (error) {
        return {
          ok: false,
          text: `${hostname}:${port} is not reachable: ${error instanceof AggregateError ? error.errors.map(messageOf).join('; ') : messageOf(error)}`,
        };
      } finally {
        socket.destroy();
      }
    },
  }),
];
