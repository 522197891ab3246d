import { expect, it } from 'vitest';
import { inTreeOrder } from '../../domain/tree-order.ts';
import { matching, treeRows } from './tree-rows.ts';

const files = ['b.txt', 'src/main/java/B.java', 'A.txt', 'src/main/java/a.java', 'src-old/x', 'src/z', 'Src/y'].map(
  (path) => ({ path }),
);
const drawn = (isOpen) =>
  treeRows(
    inTreeOrder(files).map(({ path }) => path),
    isOpen,
  ).map(({ depth, name }) => '  '.repeat(depth) + name);

it('puts folders first, joins those that hold only one another, and keeps apart those that differ in case', () => {
  expect(drawn(() => true)).toEqual([
    'Src',
    '  y',
    'src',
    '  main/java',
    '    a.java',
    '    B.java',
    '  z',
    'src-old',
    '  x',
    'A.txt',
    'b.txt',
  ]);
  expect(drawn(() => false)).toEqual(['Src', 'src', 'src-old', 'A.txt', 'b.txt']);
});

it('filters by every word, in any case', () => {
  expect(matching(files, ' b.JAVA  main')).toEqual([{ path: 'src/main/java/B.java' }]);
});
