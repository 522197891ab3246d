import { BlockList, isIPv4, isIPv6 } from 'node:net';

/** What IANA's registry of special-purpose addresses marks as not globally reachable, and multicast. */
const SPECIAL_V4 = [
  '0.0.0.0/8',
  '10.0.0.0/8',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '172.16.0.0/12',
  '192.0.0.0/24',
  '192.0.2.0/24',
  '192.88.99.0/24',
  '192.168.0.0/16',
  '198.18.0.0/15',
  '198.51.100.0/24',
  '203.0.113.0/24',
  '224.0.0.0/3',
  // Azure serves each machine's own configuration from this public address.
  '168.63.129.16/32',
];
/** These carry an IPv4 address in their last 32 bits: mapped, and NAT64. */
const CARRIERS = ['::ffff:', '64:ff9b::'];
const SPECIAL_V6 = ['2001::/23', '2001:db8::/32', '2002::/16', '3fff::/20'];

function blockList(subnets: readonly string[]): BlockList {
  const list = new BlockList();
  for (const [network = '', length] of subnets.map((subnet) => subnet.split('/')))
    list.addSubnet(network, Number(length), 'ipv6');
  return list;
}

const carried = (subnet: string): string[] =>
  CARRIERS.map((prefix) => prefix + subnet.replace(/\d+$/, (length) => String(96 + Number(length))));
const global = blockList(['2000::/3', ...carried('0.0.0.0/0')]);
const special = blockList([...SPECIAL_V6, ...SPECIAL_V4.flatMap(carried)]);

/** Whether this is anything but an address on the public internet. */
export function isPrivateAddress(address: string): boolean {
  const asV6 = isIPv4(address) ? `::ffff:${address}` : address;
  return !isIPv6(asV6) || !global.check(asV6, 'ipv6') || special.check(asV6, 'ipv6');
}
