import { expect, test } from 'vitest';
import { csvOf } from './csv.ts';

test('text stays text, a day and a number stay as they are, and unknown is empty', () => {
  expect(
    csvOf([
      ['=1+1', ' @x', '\t-2', '1e5', 'TRUE'],
      ['a,"b"\r\n=c', '2027-01-31', 'gpt-5', 0.5, null],
    ]),
  ).toBe(`"'=1+1","' @x","' -2","'1e5","'TRUE"\r\n"a,""b""  =c","2027-01-31","gpt-5",0.5,\r\n`);
});
