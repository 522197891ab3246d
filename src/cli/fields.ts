import { z } from 'zod';

/** One field of an operation's input, as a command line sees it. */
export interface Field {
  name: string;
  help: string;
  kind: 'text' | 'integer' | 'boolean' | 'list';
  required: boolean;
  choices?: string[];
  fallback?: unknown;
}

const KINDS: Readonly<Record<string, Field['kind']>> = { integer: 'integer', boolean: 'boolean', array: 'list' };

export function fieldsOf(input: z.ZodObject): Field[] {
  const { properties = {}, required = [] } = z.toJSONSchema(input, { io: 'input' });
  return Object.entries(properties).flatMap(([name, schema]) => {
    if (typeof schema === 'boolean') return [];
    const values = typeof schema.items === 'object' && 'enum' in schema.items ? schema.items : schema;
    return {
      name,
      help: schema.description ?? '',
      kind: KINDS[String(schema.type)] ?? 'text',
      required: required.includes(name),
      choices: values.enum?.map(String),
      fallback: schema.default,
    };
  });
}
