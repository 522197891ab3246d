import { InvalidArgumentError, Option } from 'commander';

export function parseInteger(text: string): number {
  if (!/^-?\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function imageOption(): Option {
  return new Option('--image <file>', 'Attach an image; repeat for more').argParser(
    (file, earlier: string[] | undefined) => [...(earlier ?? []), file],
  );
}
