import { once } from 'node:events';
import { connect } from 'node:net';
import { gzipSync } from 'node:zlib';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Jobs } from '../../src/agent/tools/commands/jobs.ts';
import { isPrivateAddress } from '../../src/agent/tools/network/addresses.ts';
import { pinnedTo } from '../../src/agent/tools/network/reach.ts';
import { searchWeb } from '../../src/agent/tools/network/search-web.ts';
import { createRedactor } from '../../src/system/redaction.ts';
import { loopbackServer, scratchTools } from './scratch-tools.ts';

const HTML = { 'content-type': 'text/html' };

describe('addresses', () => {
  const notPublic =
    '0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.1.1 172.31.255.255 192.168.0.1 198.19.0.1 224.0.0.1 255.255.255.255 :: ::1 fe80::1%lo fd00::1 ff02::1 ::ffff:7f00:1 ::10.0.0.1 2002:a00:1:: 2001::1 64:ff9b:1::1 nonsense';
  test.each(notPublic.split(' '))('%s is private', (address) => expect(isPrivateAddress(address)).toBe(true));
  test.each('9.255.255.255 11.0.0.0 100.128.0.0 172.15.255.255 172.32.0.0 223.255.255.255 2a00::1'.split(' '))(
    '%s is public',
    (address) => expect(isPrivateAddress(address)).toBe(false),
  );

  test('an IPv4 address is judged the same inside an IPv6 one', async () => {
    const property = fc.property(fc.ipV4(), fc.constantFrom('::ffff:', '64:ff9b::'), (address, prefix) => {
      expect(isPrivateAddress(prefix + address)).toBe(isPrivateAddress(address));
    });
    await fc.assert(property, { seed: 4 });
  });

  test('a pinned socket does not look its name up again', async () => {
    const { port } = await loopbackServer(() => {});
    const socket = connect({ ...pinnedTo([{ address: '127.0.0.1', family: 4 }]), host: 'pinned.invalid', port });
    await once(socket, 'connect');
    expect(socket.remoteAddress).toBe('127.0.0.1');
    socket.destroy();
  });
});

describe('fetching', () => {
  test('a private address is not touched until the user allows it, and is asked about once', async () => {
    const server = await loopbackServer((_, response) => response.end('inside'));
    const { ok, fails, approveAll, host } = await scratchTools();
    expect(await fails('fetch_url', { url: server.url })).toContain('refused');
    expect(await fails('web_fetch', { url: `http://0x7f.1:${server.port}/` })).toContain('refused');
    expect(await fails('tcp_check', { host: 'localhost', port: server.port })).toContain('refused');
    expect(await fails('dns_lookup', { host: 'localhost' })).toContain('refused');
    expect([server.paths, host.asks.length]).toEqual([[], 4]);
    approveAll();
    for (const path of ['/a', '/b']) expect(await ok('fetch_url', { url: server.url + path })).toContain('\ninside');
    expect(host.asks.slice(4)).toMatchObject([{ subject: `Connect to 127.0.0.1:${server.port}` }]);
  });

  test('each redirect is checked like the first address', async () => {
    const second = await loopbackServer((_, response) => response.end('second'));
    const targets: Record<string, string> = { '/away': second.url, '/file': 'file:///nonexistent', '/loop': '/loop' };
    const first = await loopbackServer(({ url }, response) =>
      response.writeHead(302, { location: targets[url!]! }).end(),
    );
    const { fails, ok, host, approveAll, workbench } = await scratchTools();
    host.answer = (ask) => ({ kind: 'approval', allow: 'subject' in ask && ask.subject.endsWith(`:${first.port}`) });
    expect(await fails('fetch_url', { url: `${first.url}/away` })).toContain('refused');
    expect(await fails('fetch_url', { url: `${first.url}/file` })).toContain('Only http');
    expect(await fails('fetch_url', { url: `${first.url}/loop` })).toContain('redirects more than');
    expect(second.paths).toEqual([]);
    approveAll();
    expect(await ok('fetch_url', { url: `${first.url}/away` })).toContain('second');
    workbench.mayReach = (place) => place === `127.0.0.1:${first.port}`;
    expect(await fails('fetch_url', { url: `${first.url}/away` })).toContain('does not let this task reach');
    expect(second.paths).toHaveLength(1);
  });

  test('a closed profile refuses before anyone is asked', async () => {
    const { url, port, paths } = await loopbackServer(() => {});
    const { fails, host } = await scratchTools({ workbench: { mayReach: () => false } });
    const calls = {
      fetch_url: { url },
      web_fetch: { url },
      dns_lookup: { host: 'localhost' },
      tcp_check: { host: '127.0.0.1', port },
    };
    for (const [tool, input] of Object.entries(calls))
      expect(await fails(tool, input)).toContain('does not let this task reach');
    for (const bad of ['data:text/plain,x', 'file:///nonexistent', 'words'])
      expect(await fails('web_fetch', { url: bad })).toContain('Only http');
    expect([host.asks, paths]).toEqual([[], []]);
  });

  test('web_fetch gives text in the charset of the page, and fetch_url its source', async () => {
    const page =
      '<meta charset="iso-8859-1"><style>p{}</style><h1>Café</h1><script>run()</script><p>See <a href="/more">more</a> &amp; go</p>';
    const { url } = await loopbackServer((_, response) =>
      response.writeHead(200, { ...HTML, 'content-encoding': 'gzip' }).end(gzipSync(Buffer.from(page, 'latin1'))),
    );
    const { ok, approveAll } = await scratchTools();
    approveAll();
    expect(await ok('web_fetch', { url })).toBe(`[HTTP 200, text/html, ${url}/]\nCafé\n\nSee more [${url}/more] & go`);
    expect(await ok('fetch_url', { url })).toContain(page);
  });

  test('an error, a binary, a broken, an endless and a silent answer each end clearly', async () => {
    const turn = new AbortController();
    const { url } = await loopbackServer((request, response) => {
      if (request.url === '/gone') response.writeHead(404).end('no such page');
      if (request.url === '/binary') response.end(Buffer.from([1, 0, 2]));
      if (request.url === '/broken')
        response.writeHead(200, { 'content-length': 99 }).write('half', () => response.destroy());
      if (request.url === '/silent') turn.abort();
      const flood = () => response.write('word '.repeat(50_000));
      if (request.url === '/endless') response.on('drain', flood).emit('drain');
    });
    const { ok, fails, run, approveAll } = await scratchTools();
    approveAll();
    expect(await fails('fetch_url', { url: `${url}/gone` })).toMatch(/HTTP 404.*\nno such page/);
    expect(await fails('fetch_url', { url: `${url}/binary` })).toContain('not text');
    expect(await fails('fetch_url', { url: `${url}/broken` })).toContain('aborted');
    expect(await ok('fetch_url', { url: `${url}/endless` })).toMatch(/Go on with offset 39999\]$/);
    expect(await ok('fetch_url', { url: `${url}/endless`, offset: 2_090_000 })).toContain('too large');
    expect((await run('fetch_url', { url: `${url}/silent` }, turn.signal)).text).toContain('interrupted');
  });
});

test('dns_lookup and tcp_check report what answers', async () => {
  const { port, close } = await loopbackServer(() => {});
  const { ok, fails, approveAll } = await scratchTools();
  approveAll();
  expect(await ok('dns_lookup', { host: 'LOCALHOST' })).toContain('A 127.0.0.1');
  expect(await ok('tcp_check', { host: '127.0.0.1', port })).toMatch(/accepted a connection in \d+ ms/);
  close();
  expect(await fails('tcp_check', { host: '127.0.0.1', port })).toContain('ECONNREFUSED');
  expect(await fails('dns_lookup', { host: 'localhost/path' })).toContain('alone');
});

describe('search_web', () => {
  async function search(url: string, variables: Record<string, string>, query: string) {
    const { session, workbench, approveAll } = await scratchTools({ variables });
    approveAll();
    const shared = {
      session,
      workbench,
      redactor: createRedactor([]),
      seen: new Map(),
      jobs: new Jobs(),
      approved: new Set<string>(),
    };
    return searchWeb({ brave: `${url}/brave`, duckDuckGo: `${url}/duck` }).run(
      { query },
      { ...shared, id: 'call', signal: new AbortController().signal },
    );
  }

  test('asks Brave when there is a key, and keeps the key from any other origin', async () => {
    const keys: unknown[] = [];
    const other = await loopbackServer(({ headers }, response) =>
      response.end(JSON.stringify({ sent: keys.push(headers['x-subscription-token']) })),
    );
    const { url, paths } = await loopbackServer((request, response) => {
      keys.push(request.headers['x-subscription-token']);
      if (request.url!.includes('moved')) response.writeHead(302, { location: other.url }).end();
      else if (request.url!.includes('spent')) response.writeHead(429).end('{}');
      else
        response.end(
          JSON.stringify({
            web: { results: [{ title: 'Herons', url: 'https://birds.example/', description: 'They wade.' }] },
          }),
        );
    });
    const variables = { BRAVE_SEARCH_API_KEY: 'made-up' };
    expect(await search(url, variables, 'a&b c')).toBe('Herons\nhttps://birds.example/\nThey wade.');
    expect(paths[0]).toBe('/brave?q=a%26b+c&count=8&text_decorations=false');
    expect(await search(url, variables, 'moved')).toBe('No results.');
    expect(keys).toEqual(['made-up', 'made-up', undefined]);
    await expect(search(url, variables, 'spent')).rejects.toThrow('HTTP 429');
  });

  test('else reads DuckDuckGo, without its advertisements, and tells a refusal from no results', async () => {
    const hit = (href: string, title: string) =>
      `<div class="result"><h2 class="result__title">\n<a class="result__a" href="${href}">${title}</a>\n</h2><a class="result__snippet" href="${href}">About <b>${title}</b></a></div>`;
    const page =
      hit('https://duckduckgo.com/y.js?ad=1', 'Buy') +
      hit('//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2F%3Fx%3D1&amp;rut=1', 'A &amp; B') +
      hit('https://c.example/', 'C');
    const { url } = await loopbackServer((request, response) =>
      response.writeHead(request.url!.includes('bot') ? 202 : 200, HTML).end(page),
    );
    expect(await search(url, {}, 'birds')).toBe(
      'A & B\nhttps://a.example/?x=1\nAbout A & B\n\nC\nhttps://c.example/\nAbout C',
    );
    await expect(search(url, {}, 'bot')).rejects.toThrow('BRAVE_SEARCH_API_KEY');
  });
});
