import { MASK, type Redactor } from '../../../system/redaction.ts';

const BASE64_LINE = /^[\w+/=]+$/;

/**
 * Masks those lines of `text` that are the body of a private key. A key is recognised by its first line, which a page
 * of the file or a search result may lack.
 */
export function keyLineMasker(text: string, redactor: Redactor): (line: string) => string {
  if (!text.includes('PRIVATE KEY-----')) return (line) => line;
  const harmless = new Set(redactor.redact(text).split(/\s+/));
  return (line) => {
    const word = line.trim();
    return BASE64_LINE.test(word) && !harmless.has(word) ? line.replace(word, MASK) : line;
  };
}
