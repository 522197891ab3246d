import { z } from 'zod';
import { parseJson, text, wire, wires } from '../../../backends/common/wire.ts';
import { SkeinError } from '../../../domain/errors.ts';
import { defineTool, type Call, type Tool } from '../define.ts';

const ENGINES = {
  brave: 'https://api.search.brave.com/res/v1/web/search',
  duckDuckGo: 'https://html.duckduckgo.com/html/',
};

interface Hit {
  title: string;
  url: string;
  snippet: string;
}

async function askBrave(call: Call, address: string, key: string): Promise<Hit[]> {
  const page = await (
    await import('./request.ts')
  ).get(call, address, { accept: 'application/json', 'x-subscription-token': key });
  const answer = parseJson(page.text ?? '');
  if (page.status !== 200 || answer === undefined) {
    const detail = text(wire(wire(answer).error).detail);
    throw new SkeinError('unavailable', `Brave Search gave no results (HTTP ${page.status}). ${detail}`.trim());
  }
  return wires(wire(wire(answer).web).results).map((hit) => ({
    title: text(hit.title),
    url: text(hit.url),
    snippet: text(hit.description),
  }));
}

async function askDuckDuckGo(call: Call, address: string): Promise<Hit[]> {
  const [{ get }, { htmlToText }] = await Promise.all([import('./request.ts'), import('./html.ts')]);
  const page = await get(call, address);
  if (page.status !== 200 || page.text === null || page.text.includes('class="anomaly-modal')) {
    throw new SkeinError(
      'unavailable',
      `DuckDuckGo refused the search (HTTP ${page.status}). The user can set BRAVE_SEARCH_API_KEY.`,
    );
  }
  const lines = await htmlToText(
    page.text,
    {
      baseElements: {
        selectors: ['.result__title', '.result__snippet'],
        orderBy: 'occurrence',
        returnDomByDefault: false,
      },
      selectors: [
        { selector: '.result__title', format: 'block' },
        { selector: '.result__snippet', format: 'block' },
        // A NUL cannot come from the page, which would not have counted as text.
        { selector: 'a', options: { linkBrackets: ['\0', ''] } },
      ],
    },
    call.signal,
  );
  const hits: Hit[] = [];
  for (const line of lines.split('\n')) {
    const [words = '', link] = line.split('\0');
    const target = URL.parse(link ?? '', ENGINES.duckDuckGo);
    const last = hits.at(-1);
    if (link !== undefined && target)
      hits.push({ title: words.trim(), url: target.searchParams.get('uddg') ?? target.href, snippet: '' });
    else if (last) last.snippet += words;
  }
  // Advertisements lead through this script.
  return hits.filter(({ url }) => !url.includes('duckduckgo.com/y.js'));
}

export function searchWeb(engines: typeof ENGINES = ENGINES): Tool {
  return defineTool({
    name: 'search_web',
    description: 'Search the web.',
    kind: 'web',
    policy: 'WebSearch',
    effect: 'reads',
    input: { query: z.string().trim().min(1).max(400), count: z.int().min(1).max(20).default(8) },
    async run({ query, count }, call) {
      const key = call.session.environment.BRAVE_SEARCH_API_KEY?.trim();
      const q = new URLSearchParams({ q: query }).toString();
      const hits = await (key
        ? askBrave(call, `${engines.brave}?${q}&count=${count}&text_decorations=false`, key)
        : askDuckDuckGo(call, `${engines.duckDuckGo}?${q}`));
      return (
        hits
          .slice(0, count)
          .map(({ title, url, snippet }) => `${title}\n${url}\n${snippet}`.trim())
          .join('\n\n') || 'No results.'
      );
    },
  });
}
