// Runs inside a sandbox that has no network, and joins ports on its loopback to the sockets of its gateway.
// Arguments: the folder of those sockets, then the ports. It closes stdout once it listens.
import { closeSync, openSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { splice } from './splice.ts';

const [folder = '', ...ports] = process.argv.slice(2);

function listen(port: string, host: string): Promise<unknown> {
  const server = createServer({ allowHalfOpen: true, noDelay: true }, (client) =>
    splice(client, connect({ path: `${folder}/${port}`, allowHalfOpen: true })),
  );
  // A machine may have no IPv6, and a low port needs a right that a sandbox lacks. Clients then find the port closed.
  return new Promise((resolve) => server.on('error', resolve).listen(Number(port), host, () => resolve(null)));
}

/** The engine cannot dial in, so one line is always held open for it. It takes that line by naming a port. */
function holdLine(): void {
  const line = connect({ path: `${folder}/inward`, allowHalfOpen: true }).on('error', () => {});
  line.once('readable', function take() {
    const port: unknown = line.read(2);
    if (!Buffer.isBuffer(port) || port.length < 2) return;
    holdLine();
    splice(line, connect({ port: port.readUInt16BE(), host: '127.0.0.1', allowHalfOpen: true, noDelay: true }));
  });
}

// An agent that ends its own server with `pkill node` or `kill 0` must not cut itself off from its model.
process.title = 'skein-bridge';
for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => {});

holdLine();
void Promise.all(ports.flatMap((port) => [listen(port, '127.0.0.1'), listen(port, '::1')])).then(() => {
  closeSync(1);
  // Node cannot work with a socket that gets the number of a standard stream.
  openSync('/dev/null', 'w');
});
