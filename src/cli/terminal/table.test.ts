import stringWidth from 'string-width';
import { describe, expect, it } from 'vitest';
import { table, type Column } from './table.ts';

type Row = [id: string, title: string, cost: string];

const COLUMNS: Column<Row>[] = [
  { title: 'ID', cell: ([id]) => id },
  { title: 'TITLE', cell: ([, title]) => title, flexible: true },
  { title: 'COST', cell: ([, , cost]) => cost, right: true, optional: true },
];
const LONG: Row[] = [['a', '修正する'.repeat(10), '$1.00']];

describe('table', () => {
  it('aligns wide characters and emoji by the cells they take', () => {
    const rows: Row[] = [
      ['a', '修正', '$1.00'],
      ['b', '👩‍💻 fix', '$12.00'],
    ];
    expect(table(COLUMNS, rows, 80)).toEqual(['ID  TITLE     COST', 'a   修正     $1.00', 'b   👩‍💻 fix  $12.00']);
  });

  it('shortens a flexible column before it drops an optional one', () => {
    expect(table(COLUMNS, LONG, 40)[1]).toMatch(/…\s+\$1\.00$/);
    expect(table(COLUMNS, LONG, 30)[0]).toBe('ID  TITLE');
  });

  it('fits every width', () => {
    for (let width = 1; width < 100; width++) {
      for (const line of table(COLUMNS, LONG, width)) expect(stringWidth(line)).toBeLessThanOrEqual(width);
    }
  });

  it('leaves out an optional column that is empty', () => {
    expect(table(COLUMNS, [['a', 'b', '']], 80)[0]).toBe('ID  TITLE');
  });
});
