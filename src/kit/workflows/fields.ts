import type { Problem } from '../../domain/problem.ts';
import { didYouMean, nearMiss, quoted } from '../text/suggest.ts';
import { mismatchMessage, type ValueType } from '../text/value-types.ts';
import type { Path } from './yaml-document.ts';

export type Report = (severity: Problem['severity'], path: Path, message: string) => void;

function isMapping(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads one mapping of a file key by key, and reports each mistake at its own place. */
export class Fields<Key extends string> {
  readonly #values: Record<string, unknown>;
  readonly #path: Path;
  readonly #report: Report;

  private constructor(values: Record<string, unknown>, path: Path, report: Report) {
    this.#values = values;
    this.#path = path;
    this.#report = report;
  }

  static of<Key extends string>(value: unknown, keys: readonly Key[], path: Path, report: Report): Fields<Key> | null {
    if (!isMapping(value)) {
      report('error', path, `Expected keys such as ${keys.slice(0, 3).join(', ')}, not ${quoted(value)}.`);
      return null;
    }
    for (const name of Object.keys(value)) {
      if (keys.some((key) => key === name) || name.startsWith('x-')) continue;
      // To go on without a misspelt `allowedTools` or `onFail` would drop a limit that the author meant to set.
      const severity = nearMiss(name, keys) ? 'error' : 'warning';
      report(severity, [...path, name], `Unknown key ${quoted(name)}.${didYouMean(name, keys)}`);
    }
    return new Fields(value, path, report);
  }

  has(key: Key): boolean {
    return Object.hasOwn(this.#values, key);
  }

  /** Undefined if the key is absent or its value is wrong. */
  optional<Value>(key: Key, type: ValueType<Value>): Value | undefined {
    if (!this.has(key)) return undefined;
    const raw = this.#values[key];
    const parsed = type.schema.safeParse(raw);
    if (parsed.success) return parsed.data;
    const isBareToken = isMapping(raw) && Object.hasOwn(raw, '{ task }');
    if (isBareToken) this.error(key, 'YAML reads a bare {{task}} as a mapping. Put it in quotes.');
    else this.error(key, raw === null ? `${key} has no value.` : mismatchMessage(key, type, raw));
    return undefined;
  }

  required<Value>(key: Key, type: ValueType<Value>): Value | undefined {
    if (!this.has(key)) this.error(key, `${key} is missing.`);
    return this.optional(key, type);
  }

  nested<Inner extends string>(key: Key, keys: readonly Inner[]): Fields<Inner> | null {
    return this.has(key) ? Fields.of(this.#values[key], keys, [...this.#path, key], this.#report) : null;
  }

  error(key: Key, message: string): void {
    this.#report('error', [...this.#path, key], message);
  }

  warn(key: Key, message: string): void {
    this.#report('warning', [...this.#path, key], message);
  }
}
