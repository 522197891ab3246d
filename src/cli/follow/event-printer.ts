import type { EventOf, PlanItem, TaskEvent } from '../../domain/event.ts';
import { paint } from '../terminal/output.ts';
import { asLine, asText } from '../terminal/text.ts';
import { describeEvent } from '../views/event.ts';
import { agentText, programOutput, type StreamedLines } from './streamed-lines.ts';

const MAX_OPEN_ITEMS = 200;
const FAILED_TOOL_LINES = 4;
const PLAN_MARKS = { pending: '[ ]', active: '[>]', done: '[x]' } as const;

interface OpenItem {
  lines: StreamedLines;
  check?: { name: string; streamed: boolean };
}

/** Turns a task's events, in order, into lines for a person. */
export class EventPrinter {
  readonly #open = new Map<string, OpenItem>();
  readonly #wrap: (line: string) => string;
  readonly #taskId: string | undefined;
  #plan: PlanItem[] = [];

  constructor(wrapProse: (line: string) => string = (line) => line, taskId?: string) {
    this.#taskId = taskId;
    this.#wrap = wrapProse;
  }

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
      case 'plan':
        return [...this.flush(), ...this.#planChanges(event)];
      default: {
        const lines = describeEvent(event, this.#taskId);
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
    const lines = this.#open.get(id)?.lines ?? agentText(parent ? '    ' : '', this.#wrap);
    const printed = [...(this.#open.has(id) ? [] : this.#begin(id, { lines })), ...lines.add(text)];
    if (partial) return printed;
    this.#open.delete(id);
    return [...printed, ...lines.end()];
  }

  /** A new plan in full, and after that only the item that has been taken up. */
  #planChanges({ items }: EventOf<'plan'>): string[] {
    const before = this.#plan;
    this.#plan = items;
    const isNew = items.some(({ text }, index) => text !== before[index]?.text);
    return items
      .filter(({ status }, index) => isNew || (status === 'active' && before[index]?.status !== status))
      .map(({ status, text }) => paint('dim', `  ${PLAN_MARKS[status]} ${asLine(text)}`));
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
