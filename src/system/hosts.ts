import { isIP } from 'node:net';

export interface Address {
  /** In lower case, without the brackets of an IPv6 address. */
  host: string;
  port: number | null;
}

const DEFAULT_PORTS: Record<string, number> = { 'http:': 80, 'https:': 443, 'ws:': 80, 'wss:': 443 };

/** Reads `host`, `host:port` or a URL. All spellings of one name or address give the same result. */
export function parseAddress(text: string): Address | null {
  const isUrl = text.includes('://');
  const authority = isIP(text) === 6 ? `[${text}]` : text;
  const url = URL.parse(isUrl ? text : `http://${authority}`);
  const host = url?.hostname.toLowerCase().replaceAll(/^\[|\]$|\.+$/g, '');
  if (!url || !host || !(url.protocol in DEFAULT_PORTS) || (!isUrl && /[/\\?#@\s]/.test(text))) return null;
  const port = isUrl ? url.port || DEFAULT_PORTS[url.protocol] : /:(\d+)$/.exec(authority)?.[1];
  return /^(?:\*\.)?[\w.:-]+$/.test(host) ? { host, port: port ? Number(port) : null } : null;
}

export function formatAddress({ host, port }: Address): string {
  return `${isIP(host) === 6 ? `[${host}]` : host}${port === null ? '' : `:${port}`}`;
}

export function isLoopback(host: string): boolean {
  return host === 'localhost' || host === '::1' || (isIP(host) === 4 && host.startsWith('127.'));
}

/** An entry without a port allows the web's two. `*.example.com` allows the names below that one. */
export function allowsAddress(allowlist: readonly string[], { host, port }: Address): boolean {
  return allowlist.some((entry) => {
    const allowed = parseAddress(entry);
    if (allowed === null) return false;
    const ports = allowed.port === null ? [80, 443] : [allowed.port];
    if (!ports.includes(port ?? 443)) return false;
    if (allowed.host.startsWith('*.')) return isIP(host) === 0 && host.endsWith(allowed.host.slice(1));
    return allowed.host === host || (allowed.host === 'localhost' && (host === '127.0.0.1' || host === '::1'));
  });
}
