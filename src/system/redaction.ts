export const MASK = '[redacted]';
/** A shorter value would match ordinary text too often to be told from it. */
const MIN_KNOWN_LENGTH = 8;
/** No credential is longer, so no more than this is ever held back. */
const MAX_HELD_CHARACTERS = 16_384;

const TOKEN_SHAPES = [
  String.raw`sk-(?=[\w-]{0,120}[\dA-Z])[\w-]{20,}`,
  String.raw`[sr]k_live_\w{16,}`,
  String.raw`gh[pousr]_\w{30,}`,
  String.raw`github_pat_\w{30,}`,
  String.raw`glpat-[\w-]{20,}`,
  String.raw`xox[abeprs]-[\w-]{20,}`,
  String.raw`A[KS]IA[A-Z\d]{16}\b`,
  String.raw`AIza[\w-]{35,}`,
  String.raw`ya29\.[\w-]{30,}`,
  String.raw`(?:npm|hf)_[A-Za-z\d]{34,}`,
  String.raw`pypi-AgE[\w-]{40,}`,
  String.raw`eyJ[\w-]{8,600}\.eyJ[\w-]{8,8000}\.[\w-]*`,
];
const KEY_HEADER = '-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----';
const KEY_BODY = String.raw`[\w+/=\s\\]`;
const SHAPES = [
  // Inside JSON, the letter of an escape such as `\n` stands right before a token.
  String.raw`(?:\b|(?<=\\[nrt]))(?:${TOKEN_SHAPES.join('|')})`,
  String.raw`${KEY_HEADER}(?:\s|\\[nr]){1,40}[\w+/]{40}${KEY_BODY}{0,12000}(?:-----END [A-Z ]{0,30}PRIVATE KEY-----)?`,
].join('|');
/** What source code has in a password's place: `${pw}`, `#{pw}`, `{{pw}}`, `$(PW)`, `$DB_PASSWORD`, `%s` or `<pw>`. */
const PLACEHOLDER = String.raw`[$#]?\{{1,2}[\w.()[\]'"]{0,100}\}{1,2}|\$\(\w{1,100}\)|\$[A-Z_]{1,100}|%[sv]|<[\w-]{1,100}>`;
const URL_PASSWORD = new RegExp(String.raw`(://[^\s:/@]{0,100}:)(?!(?:${PLACEHOLDER})@)[^\s/@]{1,300}(?=@)`, 'g');
const UNFINISHED_KEY = new RegExp(`-----BEGIN [A-Z ]{0,41}(?:-{1,5}${KEY_BODY}*(?:-{1,5}[A-Z ]{0,45}-{0,4})?)?$`);
const WORD_CHARACTER = /[!-~]/;

export interface Redactor {
  redact(text: string): string;
  /** For text that arrives in pieces. What it returns adds up to what `redact` gives for the whole. */
  stream(): { push(piece: string): string; end(piece?: string): string };
}

/** Masks the known values, and whatever has the shape of a credential. */
export function createRedactor(knownValues: readonly string[]): Redactor {
  const known = [...new Set(knownValues.flatMap((value) => [value, JSON.stringify(value).slice(1, -1)]))]
    .filter((value) => value.length >= MIN_KNOWN_LENGTH)
    .toSorted((a, b) => b.length - a.length);
  const literals = known.map((value) => value.replace(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`));
  const secret = new RegExp([...literals, SHAPES].join('|'), 'g');

  function redact(text: string): string {
    const masked = text.replace(secret, MASK);
    return masked.includes('://') ? masked.replace(URL_PASSWORD, `$1${MASK}`) : masked;
  }

  /** How much of `text` can be let out whatever follows it. */
  function settledLength(text: string): number {
    const floor = Math.max(0, text.length - MAX_HELD_CHARACTERS);
    const keyAt = text.slice(floor).search(UNFINISHED_KEY);
    const starts = known.map((value) => unfinishedStart(text, value));
    let cut = Math.min(keyAt === -1 ? text.length : floor + keyAt, ...starts);
    const matches = [...text.matchAll(secret)];
    for (let before = -1; before !== cut;) {
      before = cut;
      while (cut > floor && WORD_CHARACTER.test(text.charAt(cut - 1))) cut--;
      const straddling = matches.find((match) => match.index < before && before < match.index + match[0].length);
      cut = Math.min(cut, straddling?.index ?? cut);
    }
    return cut === 0 && floor > 0 ? text.length : cut;
  }

  return {
    redact,
    stream() {
      let held = '';
      return {
        push(piece) {
          const text = held + piece;
          const cut = isProgressBar(text) ? text.length : settledLength(text);
          held = text.slice(cut);
          return redact(text.slice(0, cut));
        },
        end: (piece = '') => redact(held + piece),
      };
    },
  };

  function isProgressBar(text: string): boolean {
    return /^\s*[.#=*]+$/.test(text) && known.every((value) => unfinishedStart(text, value) === text.length);
  }
}

/** Where the end of `text` begins to spell `value`; its length if it does not. */
function unfinishedStart(text: string, value: string): number {
  const first = value.charAt(0);
  for (let at = text.indexOf(first, text.length - value.length + 1); at !== -1; at = text.indexOf(first, at + 1)) {
    if (value.startsWith(text.slice(at))) return at;
  }
  return text.length;
}
