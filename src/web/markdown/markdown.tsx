import './markdown.css';
import { Lexer, type MarkedToken, type Token, type Tokens } from 'marked';
import { createElement, Fragment, memo, type ReactNode } from 'react';
import remend from 'remend';
import { CopyButton } from '../ui/copy-button.tsx';

/** Longer text is shown as it is, since a streaming message is parsed again in every frame. */
export const MAX_MARKDOWN_CHARACTERS = 40_000;
const MAX_NESTING = 24;
const SAFE_LINK = /^(https?:\/\/|mailto:)/i;
const ENTITY = /&(?:#\d+|#x[\da-f]+|\w+);/gi;

/** Makes elements from tokens, so that nothing an agent writes is ever read as HTML or loads anything. */
export const Markdown = memo(function Markdown({
  text,
  streaming = false,
}: {
  text: string;
  streaming?: boolean;
}): ReactNode {
  const blocks = blocksOf(text, streaming);
  if (blocks === null) return <div className="markdown verbatim">{text}</div>;
  return <div className="markdown">{blocks.map((token, index) => createElement(Block, { key: index, token }))}</div>;
});

function blocksOf(text: string, streaming: boolean): Token[] | null {
  if (text.length > MAX_MARKDOWN_CHARACTERS) return null;
  try {
    return Lexer.lex(streaming ? remend(text, { linkMode: 'text-only', katex: false }) : text, {
      gfm: true,
      breaks: true,
    });
  } catch {
    // Thousands of nested quotes overflow the stack.
    return null;
  }
}

const Block = memo(
  ({ token }: { token: Token }) => render(token, 0),
  (before, after) => before.token.raw === after.token.raw,
);

function renderAll(tokens: readonly Token[], depth: number): ReactNode {
  return createElement(Fragment, null, ...tokens.map((token) => render(token, depth + 1)));
}

function render(anyToken: Token, depth: number): ReactNode {
  if (depth > MAX_NESTING) return anyToken.raw;
  // Only extensions add other tokens, and there are none.
  const token = anyToken as MarkedToken;
  switch (token.type) {
    case 'paragraph':
      return <p>{renderAll(token.tokens, depth)}</p>;
    case 'heading':
      return createElement(`h${Math.min(token.depth + 2, 6)}`, null, renderAll(token.tokens, depth));
    case 'blockquote':
    case 'strong':
    case 'em':
      return createElement(token.type, null, renderAll(token.tokens, depth));
    case 'del':
      // A single tilde mostly means "about" or a home folder.
      return token.raw.startsWith('~~') ? (
        <del>{renderAll(token.tokens, depth)}</del>
      ) : (
        <>~{renderAll(token.tokens, depth)}~</>
      );
    case 'br':
    case 'hr':
      return createElement(token.type);
    case 'list':
      return createElement(
        token.ordered ? 'ol' : 'ul',
        { start: token.start || undefined },
        renderAll(token.items, depth),
      );
    case 'list_item':
      return <li>{renderAll(token.tokens, depth)}</li>;
    case 'checkbox':
      return (
        <input type="checkbox" checked={token.checked} disabled aria-label={token.checked ? 'Done' : 'Not done'} />
      );
    case 'code':
      return (
        <div className="code-block">
          <pre>{token.text}</pre>
          <CopyButton label="Copy code" text={token.text} />
        </div>
      );
    case 'codespan':
      return <code>{token.text}</code>;
    case 'link':
      return link(token.href, renderAll(token.tokens, depth));
    case 'image':
      return link(token.href, `[image: ${token.text || token.href}]`);
    case 'table':
      return table(token, depth);
    case 'text':
      return token.tokens ? renderAll(token.tokens, depth) : token.text.replace(ENTITY, decodeEntity);
    case 'escape':
      return token.text;
    case 'space':
    case 'def':
      return null;
    default:
      return token.block ? <p className="verbatim">{token.raw.trimEnd()}</p> : token.raw;
  }
}

function decodeEntity(entity: string): string {
  return new DOMParser().parseFromString(`<body>${entity}`, 'text/html').body.textContent;
}

function link(href: string, content: ReactNode): ReactNode {
  if (!SAFE_LINK.test(href)) return content;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {content}
    </a>
  );
}

function table({ header, rows }: Tokens.Table, depth: number): ReactNode {
  const row = (cells: Tokens.TableCell[]): ReactNode =>
    createElement(
      'tr',
      null,
      ...cells.map((cell) =>
        createElement(cell.header ? 'th' : 'td', { style: { textAlign: cell.align } }, renderAll(cell.tokens, depth)),
      ),
    );
  return (
    <table>
      <thead>{row(header)}</thead>
      {createElement('tbody', null, ...rows.map(row))}
    </table>
  );
}
