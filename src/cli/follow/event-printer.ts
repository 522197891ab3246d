import type { EventOf, TaskEvent } from '../../domain/event.ts';
import { paint } from '../terminal/output.ts';
import { asLine, asText, indent } from '../terminal/text.ts';
import { describeAnswer, describeAsk } from '../views/ask.ts';
import { agentText, programOutput, type StreamedLines } from './streamed-lines.ts';

const MAX_OPEN_ITEMS = 200;
const MAX_SUBJECT_CHARACTERS = 200;
const FAILED_TOOL_LINES = 4;
const PLAN_MARKS = { pending: '[ ]', active: '[>]', done: '[x]' } as const;
const NOTICE_STYLES = { info: 'dim', warning: 'yellow', error: 'red' } as const;

interface OpenItem {
  lines: StreamedLines;
  check?: { name: string; streamed: boolean };
}

/** Turns a task's events, in order, into lines for a person. */
export class EventPrinter {
  readonly #open = new Map<string, OpenItem>();

  /** Lines that are still being written. */
  get preview(): string[] {
    return [...this.#open.values()].flatMap(({ lines }) => lines.preview);
  }

  print(event: TaskEvent): string[] {
    switch (event.type) {
      case 'text':
        return this.#text(event);
      case 'check':
        return [
          ...this.#begin(event.id, { lines: programOutput(), check: { name: event.name, streamed: false } }),
          ...describeCheck(event),
        ];
      case 'output':
        return this.#output(event);
      case 'result':
        return this.#result(event);
      default: {
        const lines = describeEvent(event);
        return lines.length === 0 ? [] : [...this.flush(), ...lines];
      }
    }
  }

  flush(): string[] {
    return [...this.#open.values()].flatMap(({ lines }) => lines.end());
  }

  #begin(id: string, item: OpenItem): string[] {
    const unfinished = this.flush();
    // An interrupted turn leaves items that never end.
    if (this.#open.size >= MAX_OPEN_ITEMS) this.#open.clear();
    this.#open.set(id, item);
    return unfinished;
  }

  #text({ id, text, partial, parent }: EventOf<'text'>): string[] {
    const lines = this.#open.get(id)?.lines ?? agentText(parent ? '    ' : '');
    const printed = [...(this.#open.has(id) ? [] : this.#begin(id, { lines })), ...lines.add(text)];
    if (partial) return printed;
    this.#open.delete(id);
    return [...printed, ...lines.end()];
  }

  #output({ id, text }: EventOf<'output'>): string[] {
    const item = this.#open.get(id);
    if (!item?.check) return [];
    item.check.streamed = true;
    return item.lines.add(text);
  }

  #result({ id, ok, text = '', exitCode }: EventOf<'result'>): string[] {
    const { lines, check } = this.#open.get(id) ?? { lines: programOutput() };
    this.#open.delete(id);
    if (ok && !check) return [];
    const output = [...(check?.streamed ? [] : lines.add(text)), ...lines.end()];
    const failed = `failed${exitCode === undefined ? '' : ` (exit ${exitCode})`}`;
    if (!check) return [...output.slice(-FAILED_TOOL_LINES), paint('red', `  ✗ ${failed}`)];
    const name = asLine(check.name);
    return [...output, ok ? paint('green', `✓ ${name} passed`) : paint('red', `✗ ${name} ${failed}`)];
  }
}

function describeCheck({ command }: EventOf<'check'>): string[] {
  return [`${paint('dim', '$')} ${asText(command.trim())}`];
}

function describeEvent(event: TaskEvent): string[] {
  switch (event.type) {
    case 'step': {
      const { name, backend, model, runs } = event.step;
      const facts = [backend, model, runs > 1 && `run ${runs}`].filter(Boolean).join(', ');
      return ['', `${paint('bold', `── ${asLine(name)}`)}${facts && paint('dim', ` (${asLine(facts)})`)}`];
    }
    case 'message':
      return event.from === 'user' ? [indent(asText(event.text), paint('blue', '> '))] : [];
    case 'tool': {
      const subject = asLine(event.subject);
      const brief = subject.length > MAX_SUBJECT_CHARACTERS ? `${subject.slice(0, MAX_SUBJECT_CHARACTERS)}…` : subject;
      return [`${event.parent ? '    ' : ''}${paint('cyan', `• ${asLine(event.name)}`)} ${paint('dim', brief)}`];
    }
    case 'plan':
      return event.items.map(({ status, text }) => paint('dim', `  ${PLAN_MARKS[status]} ${asLine(text)}`));
    case 'notice':
      return [
        paint(NOTICE_STYLES[event.level], `${event.level === 'info' ? '' : `${event.level}: `}${asText(event.text)}`),
      ];
    case 'ask':
      return describeAsk(event.ask);
    case 'answer':
      return [`${paint('blue', '>')} ${describeAnswer(event.answer)}`];
    case 'verdict': {
      const { role, verdict, summary, findings } = event.verdict;
      return [
        paint('bold', `${role}: ${asLine(verdict)}`),
        indent(asText(summary)),
        ...findings.map(({ severity, title, file, line }) => {
          const place = file ? paint('dim', ` ${asLine(file)}${line ? `:${line}` : ''}`) : '';
          return `  ${severity}: ${asLine(title)}${place}`;
        }),
      ];
    }
    case 'note':
      return [paint('dim', `Note: ${asText(event.text)}`)];
    case 'follow-up':
      return [paint('dim', `Follow-up: ${asLine(event.summary)}`)];
    case 'image':
      return [paint('dim', `Image: ${asLine(event.file)}`)];
    case 'rewind':
      return ['', paint('yellow', `Rewound to checkpoint ${event.turn}`)];
    default:
      return [];
  }
}
