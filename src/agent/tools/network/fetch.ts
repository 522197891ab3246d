import type { HtmlToTextOptions } from 'html-to-text';
import { z } from 'zod';
import { defineTool, type Call } from '../define.ts';
import { startOf } from '../text.ts';
import type { ToolResult } from '../tool.ts';

const PAGE_CHARACTERS = 40_000;

const shared = {
  kind: 'web',
  policy: 'WebFetch',
  effect: 'reads',
  input: { url: z.string().max(8192), offset: z.int().min(0).default(0).describe('In characters') },
} as const;

function readable({ origin }: URL): HtmlToTextOptions {
  return {
    selectors: [
      ...['img', 'svg', 'nav', 'template', 'noscript'].map((selector) => ({ selector, format: 'skip' })),
      ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, options: { uppercase: false } })),
      { selector: 'a', options: { baseUrl: origin, hideLinkHrefIfSameAsText: true } },
      { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' | ' } })),
    ],
  };
}

async function fetchPage(
  call: Call,
  { url, offset }: { url: string; offset: number },
  asText: boolean,
): Promise<ToolResult> {
  const page = await (await import('./request.ts')).get(call, url);
  const heading = `[HTTP ${page.status}, ${page.type || 'no type'}, ${page.url.href}]`;
  if (page.text === null) return { ok: false, text: `${heading}\nThis is not text. Download it with a command.` };
  const isHtml = /html/i.test(page.type) || (page.type === '' && page.text.trimStart().startsWith('<'));
  const text =
    asText && isHtml
      ? await (await import('./html.ts')).htmlToText(page.text, readable(page.url), call.signal)
      : page.text;
  const shown = startOf(text.slice(offset), PAGE_CHARACTERS);
  const end = offset + shown.length;
  const rest =
    end < text.length
      ? `\n[Of ${text.length} characters. Go on with offset ${end}]`
      : page.cut
        ? '\n[The rest is too large to fetch]'
        : '';
  return { ok: page.status < 400, text: `${heading}\n${shown}${rest}` };
}

export const FETCHING_TOOLS = [
  defineTool({
    ...shared,
    name: 'web_fetch',
    description: 'Fetch a web page as plain text.',
    run: (input, call) => fetchPage(call, input, true),
  }),
  defineTool({
    ...shared,
    name: 'fetch_url',
    description: 'GET an http(s) address, and show the body as it is.',
    run: (input, call) => fetchPage(call, input, false),
  }),
];
