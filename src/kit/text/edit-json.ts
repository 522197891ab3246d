import { applyEdits, createScanner, type Edit, type Node } from 'jsonc-parser';

// The parser's own `modify` drops the comments beside a key that it removes, and moves one when it adds a key.

/** `text` with one key of its top-level `object` set, and all else as it was. */
export function withProperty(text: string, object: Node, name: string, value: unknown): string {
  const properties = object.children ?? [];
  const content = JSON.stringify(value);
  const present = properties.find((property) => nameOf(property) === name)?.children?.[1];
  if (present) return applyEdits(text, [{ offset: present.offset, length: present.length, content }]);

  const last = properties.at(-1);
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== null;
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const line = `${indent}${JSON.stringify(name)}: ${content}${hasTrailingComma ? ',' : ''}`;
  const close = endOf(object) - 1;
  const added = [text.slice(0, close).trimEnd(), line, text.slice(close)].join(lineEnd);
  return last && !hasTrailingComma ? applyEdits(added, [{ offset: endOf(last), length: 0, content: ',' }]) : added;
}

export function withoutProperty(text: string, object: Node, name: string): string {
  const properties = object.children ?? [];
  const index = properties.findIndex((property) => nameOf(property) === name);
  const [previous, property] = [properties[index - 1], properties[index]];
  if (!property) return text;

  const ownComma = commaAfter(text, property);
  const comma = ownComma ?? (previous && commaAfter(text, previous));
  const rest = applyEdits(text, [deletion(property.offset, property.length), ...(comma ? [deletion(comma, 1)] : [])]);
  const gap = comma && comma < property.offset ? property.offset - 1 : property.offset;
  const lineStart = rest.lastIndexOf('\n', gap - 1) + 1;
  const emptiedLine = /^[ \t]*\r?\n/.exec(rest.slice(lineStart))?.[0] ?? '';
  return applyEdits(rest, [deletion(lineStart, emptiedLine.length)]);
}

const nameOf = (property: Node): unknown => property.children?.[0]?.value;
const endOf = (node: Node): number => node.offset + node.length;
const deletion = (offset: number, length: number): Edit => ({ offset, length, content: '' });

function commaAfter(text: string, property: Node): number | null {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(property));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : null;
}
