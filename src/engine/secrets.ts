import type { Answer } from '../domain/request.ts';
import type { Environment } from '../system/child.ts';
import { createRedactor, type Redactor } from '../system/redaction.ts';
import type { TaskFolder } from '../store/task-folder.ts';
import type { Project } from './projects/project.ts';
import { loadShell, secretsOf, storeShell, type Shell } from './projects/shell.ts';

/** What the engine knows and never writes down. */
export class Secrets {
  readonly #token: string;
  readonly #ofTask = new Map<string, Environment>();
  readonly #originals = new Map<string, string>();

  constructor(token: string) {
    this.#token = token;
  }

  keepShell(folder: TaskFolder, shell: Shell): void {
    storeShell(folder.environment, shell);
    const secrets = secretsOf(shell.variables);
    if (Object.keys(secrets).length > 0) this.#ofTask.set(folder.id, secrets);
  }

  /** The shell that started the task. After a restart its secrets come from the project's latest shell. */
  shellOf(folder: TaskFolder, project: Project): Shell {
    return (
      loadShell(folder.environment, { ...project.shell.variables, ...this.#ofTask.get(folder.id) }) ?? project.shell
    );
  }

  redactorFor(...shells: Shell[]): Redactor {
    return createRedactor([this.#token, ...shells.flatMap(({ variables }) => Object.values(secretsOf(variables)))]);
  }

  /** The form of a user's text that may be stored. While this engine lives, their agent still gets what they typed. */
  scrub(id: string, text: string, redactor: Redactor): string {
    const scrubbed = redactor.redact(text);
    if (scrubbed !== text) this.#originals.set(id, text);
    return scrubbed;
  }

  original(id: string, scrubbed: string): string {
    return this.#originals.get(id) ?? scrubbed;
  }

  scrubAnswer(id: string, answer: Answer, redactor: Redactor): Answer {
    return withTexts(answer, (text, index) => this.scrub(`${id}/${index}`, text, redactor));
  }

  originalAnswer(id: string, scrubbed: Answer): Answer {
    return withTexts(scrubbed, (text, index) => this.original(`${id}/${index}`, text));
  }
}

function withTexts(answer: Answer, change: (text: string, index: number) => string): Answer {
  if (answer.kind === 'question') return { ...answer, answers: answer.answers.map(change) };
  return { ...answer, reason: answer.reason && change(answer.reason, 0) };
}
