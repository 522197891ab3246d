import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Question } from '../../domain/request.ts';
import type { SessionOptions } from '../backend.ts';
import { signed } from '../common/wire.ts';
import { allowsTool } from '../tool-policy.ts';
import { CHECK_FAILURE, FINISHED_LINE, UNFINISHED_LINE } from './check.ts';
import { createDemoFile, readDemoFile, rewriteDemoFile } from './demo-file.ts';
import type { Stage } from './stage.ts';

const MAX_LISTED_NAMES = 12;
const MAX_QUOTED_CHARACTERS = 200;
const PLAN = ['Look at the project', 'Choose a greeting', 'Write the file'];
const UNFINISHED = new RegExp(`^${UNFINISHED_LINE}$`, 'm');
/** How an answer arrives when the engine has restarted since the question. */
const ANSWERED = /^The answer: (.+)$/m;
const GREETING: Question = {
  question: 'Which greeting should the demo file start with?',
  header: 'Greeting',
  multiSelect: false,
  options: [
    { label: 'Hello', description: 'Plain and friendly' },
    { label: 'Ahoy', description: 'For seafarers' },
  ],
};

export interface Scene {
  stage: Stage;
  options: SessionOptions;
  /** The one file that this conversation writes. */
  file: string;
  message: string;
}

/** The file is the conversation's only memory, so resume, rewind and fork need nothing more. */
export async function respond(scene: Scene): Promise<void> {
  const { stage, options, file, message } = scene;
  const content = await readDemoFile(join(options.cwd, file));
  if (!allowsTool(options, content === null ? 'Write' : 'Edit')) {
    await stage.say('This is the **demo agent**, which calls no model. This step may not edit, so I changed nothing.');
  } else if (content === null) {
    await write(scene);
  } else if (message.includes(CHECK_FAILURE) && UNFINISHED.test(content)) {
    await stage.say('The check found that I left the file as a draft. I will repair that.');
    const detail = signed('-', UNFINISHED_LINE) + signed('+', FINISHED_LINE);
    await edit(scene, detail, content.replace(UNFINISHED, FINISHED_LINE));
    await stage.say('Repaired. Read the diff, or send me a message and I will make one more edit.');
  } else {
    const line = `Follow-up: ${oneLine(message)}\n`;
    await edit(scene, signed('+', line), content + line);
    await stage.say(`I added your message to \`${file}\`.`);
  }
}

async function write({ stage, options: { cwd }, file, message }: Scene): Promise<void> {
  await stage.say('A small file will show the whole loop.', 'thinking');
  await stage.say('This is the **demo agent**. It follows a script and calls no model, but its edits are real.');
  stage.plan(PLAN, 0);
  await stage.useTool({ name: 'Glob', kind: 'search', subject: '*' }, async () => {
    const names = (await readdir(cwd)).filter((name) => !name.startsWith('.'));
    return names.slice(0, MAX_LISTED_NAMES).join('\n') || 'The folder is empty';
  });
  stage.plan(PLAN, 1);
  const greeting = oneLine(ANSWERED.exec(message)?.[1] ?? (await stage.ask(GREETING)) ?? 'Hello');
  stage.plan(PLAN, 2);
  const content = `# ${greeting} from the Skein demo\n\nTask: ${oneLine(message)}\n\n${UNFINISHED_LINE}\n`;
  await stage.useTool({ name: 'Write', kind: 'edit', subject: file, detail: signed('+', content) }, () =>
    createDemoFile(join(cwd, file), content),
  );
  stage.plan(PLAN, PLAN.length);
  await stage.say(`I wrote \`${file}\`, and left it as a draft so that the demo's check has something to catch.`);
}

function edit({ stage, options, file }: Scene, detail: string, content: string): Promise<void> {
  return stage.useTool({ name: 'Edit', kind: 'edit', subject: file, detail }, () =>
    rewriteDemoFile(join(options.cwd, file), content),
  );
}

function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim().slice(0, MAX_QUOTED_CHARACTERS);
}
