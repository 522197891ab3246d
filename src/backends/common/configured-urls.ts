import { readFileSync } from 'node:fs';
import type { Environment } from '../../system/child.ts';

/** The values of the variables whose names match, for `Cli.modelHosts`. */
export function urlsInVariables(environment: Environment, names: RegExp): string[] {
  return Object.entries(environment).flatMap(([name, value]) => (value && names.test(name) ? [value] : []));
}

/** The URLs that a JSON or TOML file gives to keys whose names match, at any depth. Commented lines do not count. */
export function urlsInFile(file: string, names: RegExp): string[] {
  let text: string;
  try {
    text = readFileSync(file, 'utf8');
  } catch {
    return [];
  }
  const pairs = text.replaceAll(/^\s*(?:#|\/\/).*$/gm, '').matchAll(/(\w+)["']?\s*[:=]\s*["'](\w+:\/\/[^"'\s]+)/g);
  return [...pairs].flatMap(([, name = '', url = '']) => (names.test(name) ? [url] : []));
}
