/** A piece of a word that a shell takes literally: bare, escaped, in single quotes or in double quotes. */
const PIECE = /([\p{L}\p{M}\p{N}_@%+=:,./^~-]+)|\\([^\n\0])|'([^'\0]*)'|"((?:[^"\\$`\0]|\\[^\n\0])*)"/uy;
const BLANKS = /[ \t]+/y;
/** A shell expands `~` at these places, and zsh a leading `=`. */
const EXPANDS = /^[~=]|[=:]~/;

/**
 * The words of one command, exactly as its program will get them. null for anything more: a list, pipe, redirect,
 * substitution, glob, comment or assignment. Only what is known to be literal is accepted.
 */
export function parseSimpleCommand(line: string): string[] | null {
  const command = line.replace(/^[ \t\n]+/, '').replace(/\n$/, '');
  const words: string[] = [];
  for (let at = 0; at < command.length;) {
    const start = at;
    let word = '';
    for (let piece; (piece = matchAt(PIECE, command, at)); at += piece[0].length) {
      const [, bare, escaped, single, double = ''] = piece;
      if (bare !== undefined && EXPANDS.test(at === start ? bare : `_${bare}`)) return null;
      word += bare ?? escaped ?? single ?? double.replace(/\\([$`"\\])/g, '$1');
    }
    const blanks = matchAt(BLANKS, command, at)?.[0].length ?? 0;
    if (blanks === 0 && at < command.length) return null;
    words.push(word);
    at += blanks;
  }
  return words[0] === undefined || words[0].includes('=') ? null : words;
}

function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
