import type { SessionHost } from '../backend.ts';
import { askQuestions, toQuestion } from '../common/ask.ts';
import { text, texts, wire, wires, type Wire } from '../common/wire.ts';

/** Puts a form to the user as one question for each field. An answer that does not fit its field declines the form. */
export async function fillForm(host: SessionHost, request: Wire, withdrawn: AbortSignal): Promise<object> {
  if (request.mode !== 'form') return { action: 'decline' };
  const fields = Object.entries(wire(wire(request.requestedSchema).properties));
  const questions = fields.map(([name, field]) => {
    const { title, description, type } = wire(field);
    const own = fields.length > 1 ? text(description) || text(title) || name : text(description);
    return toQuestion({
      question: [...new Set([text(request.message), own])].filter(Boolean).join('\n'),
      header: title,
      multiSelect: type === 'array',
      options: [...choicesOf(wire(field)).keys()].map((label) => ({ label })),
    });
  });
  const answers = await askQuestions(host, questions, withdrawn);
  if (answers === null) return { action: 'cancel' };
  const values = fields.map(([name, field], at) => [name, valueOf(wire(field), answers[at] ?? '')] as const);
  if (values.some(([, value]) => value === undefined)) return { action: 'decline' };
  return { action: 'accept', content: Object.fromEntries(values) };
}

/** Each label, with the value that it stands for. */
function choicesOf(field: Wire): Map<string, unknown> {
  if (field.type === 'boolean') return new Map(Object.entries({ Yes: true, No: false }));
  const { enum: plain, oneOf, anyOf } = field.type === 'array' ? wire(field.items) : field;
  const titled = wires(oneOf ?? anyOf).map((choice) => [text(choice.title ?? choice.const), choice.const] as const);
  return new Map([...texts(plain).map((value) => [value, value] as const), ...titled]);
}

function valueOf(field: Wire, answer: string): unknown {
  const choices = choicesOf(field);
  if (field.type === 'array') {
    return [...choices].flatMap(([label, value]) => (`, ${answer}, `.includes(`, ${label}, `) ? [value] : []));
  }
  if (field.type === 'string') return choices.get(answer) ?? answer;
  if (field.type === 'boolean') return choices.get(answer);
  const number = answer.trim() === '' ? NaN : Number(answer);
  return (field.type === 'integer' ? Number.isInteger(number) : Number.isFinite(number)) ? number : undefined;
}
