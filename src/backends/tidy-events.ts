import type { AgentEvent } from '../domain/event.ts';

export const MAX_UNKNOWN_EVENTS = 20;

/** Passes a session's events on, caps the unknown ones, and can close whatever a broken turn left open. */
export class TidyEvents {
  readonly #emit: (event: AgentEvent) => void;
  readonly #closers = new Map<string, AgentEvent>();
  #unknown = 0;

  constructor(emit: (event: AgentEvent) => void) {
    this.#emit = emit;
  }

  push(event: AgentEvent): void {
    if (event.type === 'unknown' && ++this.#unknown > MAX_UNKNOWN_EVENTS) return;
    if (event.type === 'tool') this.#closers.set(event.id, { type: 'result', id: event.id, ok: false });
    else if (event.type === 'result') this.#closers.delete(event.id);
    else if (event.type === 'text' || event.type === 'thinking') {
      const { type, id, parent } = event;
      if (!event.partial) this.#closers.delete(id);
      else if (!this.#closers.has(id)) this.#closers.set(id, { type, id, text: '', parent });
    }
    this.#emit(event);
  }

  closeAll(): void {
    for (const closer of this.#closers.values()) this.push(closer);
  }
}
