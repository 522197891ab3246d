/** The `XEZ:` markers that skills written for xezar tell an agent to print. */
export interface Markers {
  title?: string;
  pullRequest?: number;
  issue?: number;
  /** The JSON after a closing `XEZ:ASK`, with missing closers added. */
  ask?: unknown;
  monitoring?: true;
}

const FENCE = /^\s*(```|~~~)/;
const HIDDEN_LINE = /^XEZ:(?:(PR|ISSUE)=(\d{1,9})|TITLE=(.+))$/;
const VISIBLE_LINE =
  /^(?:(PR|Issue): #(\d{1,9}) \(link: \S+\)|(PR|ISSUE)_NUMBER=(\d{1,9})|(PR)_URL=\S+\/pull\/(\d{1,9}))$/;
const ENDINGS = ['XEZ:DONE', 'XEZ:MONITORING'];
const ASK = 'XEZ:ASK ';

/** Reads the markers in one message, and gives the text that is left for a person to read. */
export function parseMarkers(message: string): { text: string; markers: Markers } {
  const markers: Markers = {};
  if (!/XEZ:|^(?:PR|Issue|ISSUE)[:_]/m.test(message)) return { text: message, markers };

  let fenced = false;
  const lines = message
    .trimEnd()
    .split('\n')
    .filter((line) => {
      if (FENCE.test(line)) fenced = !fenced;
      return fenced || !readLine(line.trim(), markers);
    });

  const last = lines.at(-1)?.trim() ?? '';
  if (!fenced && last.startsWith(ASK)) {
    const ask = parseUnclosedJson(last.slice(ASK.length));
    if (ask !== undefined) {
      markers.ask = ask;
      lines.pop();
    }
  }
  const text = lines.join('\n').trimEnd();
  const ending = ENDINGS.find((marker) => !fenced && text.endsWith(marker));
  if (ending === 'XEZ:MONITORING') markers.monitoring = true;
  return { text: ending ? text.slice(0, -ending.length).trimEnd() : text, markers };
}

/** Notes what the line says, and returns whether to hide it. */
function readLine(line: string, markers: Markers): boolean {
  const hidden = HIDDEN_LINE.exec(line);
  if (hidden?.[3] !== undefined) {
    markers.title = hidden[3].trim();
    return true;
  }
  const [kind, number] = (hidden ?? VISIBLE_LINE.exec(line))?.slice(1).filter(Boolean) ?? [];
  if (kind !== undefined) markers[kind === 'PR' ? 'pullRequest' : 'issue'] = Number(number);
  return hidden !== null;
}

function parseUnclosedJson(json: string): unknown {
  const closers: string[] = [];
  for (const [token] of json.matchAll(/"(?:[^"\\]|\\.)*"?|[[\]{}]/g)) {
    if (token === '{' || token === '[') closers.push(token === '{' ? '}' : ']');
    else if (token === '}' || token === ']') closers.pop();
  }
  try {
    return JSON.parse(json + closers.toReversed().join(''));
  } catch {
    return undefined;
  }
}
