export interface FrontMatter {
  /** By key in lower case. */
  fields: Map<string, { value: string; line: number }>;
  body: string;
  /** The line of a `---` that opens front matter which nothing closes. */
  unclosedAt: number | null;
}

const FIELD = /^([\w-]+)[ \t]*:(.*)$/;
const BLOCK_HEADER = /^[>|][+\-\d]{0,2}(\s+#.*)?$/;
const ESCAPES: Record<string, string> = { n: '\n', t: '\t' };

/**
 * Front matter is read line by line, and not as YAML: skills in the wild say `description: Note: be brief`, which the
 * agents' own CLIs accept and a YAML parser does not.
 */
export function splitFrontMatter(text: string): FrontMatter {
  const lines = text.split('\n');
  const fields: FrontMatter['fields'] = new Map();
  const open = lines.findIndex((line) => line.trim() !== '');
  if (lines[open]?.trim() !== '---') return { fields, body: text.trim(), unclosedAt: null };
  const close = lines.findIndex((line, index) => index > open && line.trimEnd() === '---');
  if (close === -1) return { fields, body: text.trim(), unclosedAt: open + 1 };

  for (let at = open + 1; at < close; at++) {
    const [, key, first = ''] = FIELD.exec(lines[at] ?? '') ?? [];
    if (key === undefined) continue;
    const start = at + 1;
    while (at + 1 < close && /^(\s|$)/.test(lines[at + 1] ?? '')) at++;
    fields.set(key.toLowerCase(), { value: scalar(first.trim(), lines.slice(start, at + 1)), line: start });
  }
  const body = lines.slice(close + 1).join('\n');
  return { fields, body: body.trim(), unclosedAt: null };
}

function scalar(first: string, continuation: readonly string[]): string {
  const rest = continuation.map((line) => line.trim());
  if (!BLOCK_HEADER.test(first)) return unquote(fold([first, ...rest.filter((line) => !line.startsWith('#'))]));
  return first.startsWith('|') ? rest.join('\n').trim() : fold(rest);
}

/** A line break becomes a space, and an empty line a line break. */
function fold(lines: readonly string[]): string {
  const text = lines.join('\n').trim();
  return text.replaceAll(/\n+/g, (breaks) => breaks.slice(1) || ' ');
}

function unquote(value: string): string {
  const [, single, double] = /^(?:'((?:[^']|'')*)'|"((?:[^"\\]|\\.)*)")(?:\s+#.*)?$/.exec(value) ?? [];
  if (single !== undefined) return single.replaceAll("''", "'");
  return (
    double?.replaceAll(/\\(?:u([\da-f]{4})|(.))/gi, (_, code: string | undefined, character: string) =>
      code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPES[character] ?? character),
    ) ?? value
  );
}
