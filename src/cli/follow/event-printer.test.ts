import { describe, expect, it } from 'vitest';
import type { TaskEvent } from '../../domain/event.ts';
import { EventPrinter } from './event-printer.ts';

function print(...events: TaskEvent[]): string[] {
  const printer = new EventPrinter();
  return [...events.flatMap((event) => printer.print(event)), ...printer.flush()];
}

function streamed(text: string): TaskEvent[] {
  const pieces = text.split('').map((piece): TaskEvent => ({ type: 'text', id: 't', text: piece, partial: true }));
  return [...pieces, { type: 'text', id: 't', text: '' }];
}

const CHECK: TaskEvent = { type: 'check', id: 'c', name: 'test', command: 'npm test' };

describe('EventPrinter', () => {
  it('hides markers that are split between pieces, except in code', () => {
    const text = 'One\nXEZ:TITLE=New\n```\nXEZ:DONE\n```\nTwo XEZ:DONE';
    expect(print(...streamed(text))).toEqual(['One', '```', 'XEZ:DONE', '```', 'Two']);
  });

  it('previews the unfinished line, without a marker that has begun', () => {
    const printer = new EventPrinter();
    expect(printer.print({ type: 'text', id: 't', text: 'One\nTwo XEZ:DO', partial: true })).toEqual(['One']);
    expect(printer.preview).toEqual(['Two ']);
  });

  it('does not hold an endless line', () => {
    const printer = new EventPrinter();
    expect(printer.print({ type: 'text', id: 't', text: 'x'.repeat(100_000), partial: true })).toHaveLength(1);
    expect(printer.preview).toEqual([]);
  });

  it("prints a check's output once, whether it was streamed or not", () => {
    const result: TaskEvent = { type: 'result', id: 'c', ok: false, exitCode: 2, text: 'boom' };
    const expected = ['$ npm test', '  │ boom', '✗ test failed (exit 2)'];
    expect(print(CHECK, { type: 'output', id: 'c', text: 'boom' }, result)).toEqual(expected);
    expect(print(CHECK, result)).toEqual(expected);
  });

  it("shows a tool's output only when it fails, and then its end", () => {
    const tool: TaskEvent = { type: 'tool', id: 'b', name: 'Bash', kind: 'command', subject: 'make' };
    const text = '1\n2\n3\n4\n5\n';
    expect(print(tool, { type: 'result', id: 'b', ok: true, text })).toEqual(['• Bash make']);
    expect(print(tool, { type: 'result', id: 'b', ok: false, text }).join('|')).toBe(
      '• Bash make|  │ 2|  │ 3|  │ 4|  │ 5|  ✗ failed',
    );
  });
});
