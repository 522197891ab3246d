import { once } from 'node:events';
import { request as requestHttp, type IncomingMessage } from 'node:http';
import { request as requestHttps } from 'node:https';
import { pipeline, type Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js';
import { SkeinError } from '../../../domain/errors.ts';
import { pinnedTo, resolveAllowed, type Reacher } from './reach.ts';

const MAX_REDIRECTS = 10;
const MAX_BODY_BYTES = 2 * 1024 * 1024;
const TIMEOUT_MS = 30_000;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const USER_AGENT = 'Mozilla/5.0 (compatible; Skein)';

export interface Sending {
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** For the whole exchange. It starts once the user has had their say. */
  timeoutMs?: number;
}

export function webAddress(address: string | URL, base?: URL): URL {
  const url = URL.parse(String(address), base?.href);
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  throw new SkeinError('invalid', `Only http:// and https:// addresses can be fetched, not ${String(address)}`);
}

export function resolveUrl(call: Reacher, url: URL): ReturnType<typeof resolveAllowed> {
  const port = Number(url.port) || (url.protocol === 'https:' ? 443 : 80);
  return resolveAllowed(call, url.hostname, port, url.href);
}

/** One request, to an address that has been checked. It follows no redirect. */
export async function send(
  call: Reacher,
  url: URL,
  { method, headers, body, timeoutMs }: Sending,
): Promise<IncomingMessage> {
  const addresses = await resolveUrl(call, url);
  const request = (url.protocol === 'https:' ? requestHttps : requestHttp)(url, {
    ...pinnedTo(addresses),
    method,
    headers: { 'user-agent': USER_AGENT, ...headers },
    signal: call.signal,
    // A pooled socket could lead to an address that only another task was allowed.
    agent: false,
  });
  let exchange: { destroy(error: Error): unknown } = request;
  if (timeoutMs !== undefined) {
    const late = new SkeinError('unavailable', `${url.host} took over ${timeoutMs / 1000} s.`);
    const timer = setTimeout(() => exchange.destroy(late), timeoutMs);
    request.on('close', () => clearTimeout(timer));
  }
  // Once there is a response, a failure shows in reading it.
  request.on('error', () => {}).end(body);
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  exchange = response;
  return response;
}

export interface Page {
  url: URL;
  status: number;
  type: string;
  /** null if it is not text. */
  text: string | null;
  /** Whether the body went on past the limit. */
  cut: boolean;
}

/** Each redirect is checked like the first address. `headers` go only to the first origin. */
export async function get(call: Reacher, address: string | URL, headers: Record<string, string> = {}): Promise<Page> {
  const first = webAddress(address);
  let url = first;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const response = await send(call, url, {
      headers: url.origin === first.origin ? headers : {},
      timeoutMs: TIMEOUT_MS,
    });
    const {
      statusCode: status = 0,
      headers: { location, 'content-type': type = '' },
    } = response;
    try {
      if (REDIRECTS.has(status) && location !== undefined) {
        url = webAddress(location, url);
        continue;
      }
      const bytes = await readBody(response);
      return {
        url,
        status,
        type,
        text: textOf(bytes.subarray(0, MAX_BODY_BYTES), type),
        cut: bytes.length > MAX_BODY_BYTES,
      };
    } finally {
      response.destroy();
    }
  }
  throw new SkeinError('unavailable', `${first.href} redirects more than ${MAX_REDIRECTS} times.`);
}

/** Some servers compress although they were not asked to. The limit is on what comes out. */
async function readBody(response: IncomingMessage): Promise<Buffer> {
  const coding = response.headers['content-encoding'] ?? '';
  const inflater = coding === 'br' ? createBrotliDecompress() : /gzip|deflate/.test(coding) ? createUnzip() : null;
  const body: Readable = inflater ? pipeline(response, inflater, () => {}) : response;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MAX_BODY_BYTES) break;
  }
  return Buffer.concat(chunks);
}

function textOf(bytes: Buffer, type: string): string | null {
  const [, label = ''] =
    /charset=["']?([\w-]+)/i.exec(`${type} ${/html/i.test(type) ? bytes.toString('latin1', 0, 1024) : ''}`) ?? [];
  const text = legacyHookDecode(bytes, normalizeEncoding(label) ?? 'utf-8');
  return text.includes('\0') ? null : text;
}
