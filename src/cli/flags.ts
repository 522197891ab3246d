import { InvalidArgumentError, Option } from 'commander';

const HIGHEST_PORT = 65_535;

export function parseInteger(text: string): number {
  if (!/^-?\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number.');
  return Number(text);
}

export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export function imageOption(): Option {
  return new Option('--image <file>', 'Attach an image; repeat for more').argParser(collect);
}

export function portOption(): Option {
  return new Option('-p, --port <number>', 'The first port to try; 0 for any').argParser((text) => {
    const port = parseInteger(text);
    if (port < 0 || port > HIGHEST_PORT) throw new InvalidArgumentError(`It must be from 0 to ${HIGHEST_PORT}.`);
    return port;
  });
}
