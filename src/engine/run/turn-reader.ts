import type { TaskEvent } from '../../domain/event.ts';
import { parseMarkers, type Markers } from '../../domain/markers.ts';

/** Only the end of a longer message is read for markers and kept as a summary. */
const MAX_MESSAGE_CHARACTERS = 256 * 1024;

/** Follows what the main agent says, for its markers and its closing words. */
export class TurnReader {
  #open: { id: string; text: string } | null = null;
  #markers: Markers = {};
  #lastMessage: string | null = null;

  read(event: TaskEvent): void {
    if (event.type === 'tool' && event.parent === undefined) {
      // A closing marker counts only when nothing follows it.
      this.#markers.ask = this.#markers.monitoring = undefined;
    }
    if (event.type !== 'text' || event.parent !== undefined) return;
    const text = this.#open?.id === event.id ? this.#open.text + event.text : event.text;
    const tooLong = text.length > 2 * MAX_MESSAGE_CHARACTERS;
    this.#open = event.partial ? { id: event.id, text: tooLong ? text.slice(-MAX_MESSAGE_CHARACTERS) : text } : null;
    if (event.partial || text.trim() === '') return;
    const { text: said, markers } = parseMarkers(text);
    Object.assign(this.#markers, { ask: undefined, monitoring: undefined }, markers);
    this.#lastMessage = said || this.#lastMessage;
  }

  /** What was said since the last call. */
  take(): { markers: Markers; lastMessage: string | null } {
    const taken = { markers: this.#markers, lastMessage: this.#lastMessage };
    this.#markers = {};
    this.#lastMessage = null;
    return taken;
  }
}
