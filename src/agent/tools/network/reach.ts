import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import type { LookupFunction } from 'node:net';
import { askApproval } from '../../../backends/guard.ts';
import { SkeinError } from '../../../domain/errors.ts';
import { unlessAborted } from '../../../system/unless-aborted.ts';
import { unlessRefused, type Call } from '../define.ts';
import { isPrivateAddress } from './addresses.ts';

export type Reacher = Omit<Call, 'id'>;

/** The addresses of a host that the task may reach. `port` is null for a look-up alone. */
export async function resolveAllowed(
  call: Reacher,
  hostname: string,
  port: number | null,
  purpose: string,
): Promise<LookupAddress[]> {
  const place = port === null ? hostname : `${hostname}:${port}`;
  // Before the look-up, which would itself carry a name out of the machine.
  if (!call.workbench.mayReach(place))
    throw new SkeinError('forbidden', `The sandbox does not let this task reach ${place}.`);
  const addresses = await unlessAborted(lookup(hostname.replace(/^\[(.*)\]$/, '$1'), { all: true }), call.signal);
  const keyOf = (address: string): string => `${address} ${port}`;
  const unapproved = addresses
    .map(({ address }) => address)
    .filter((address) => isPrivateAddress(address) && !call.approved.has(keyOf(address)));
  if (unapproved.length > 0) {
    const subject = `${port === null ? 'Look up' : 'Connect to'} ${place}`;
    const detail = `${purpose}\nIt is on this machine or a private network: ${unapproved.join(', ')}`;
    await unlessRefused(
      askApproval(call.session.host, { kind: 'approval', action: 'tool', subject, detail }, call.signal),
    );
    for (const address of unapproved) call.approved.add(keyOf(address));
  }
  return addresses;
}

/** Makes a socket connect to the addresses that were checked, whatever the name resolves to by then. */
export function pinnedTo(addresses: LookupAddress[]): { lookup: LookupFunction; autoSelectFamily: true } {
  return { lookup: (_name, _options, done) => process.nextTick(done, null, addresses), autoSelectFamily: true };
}
