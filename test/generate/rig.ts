import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { scratchAgents } from '../agents/scratch-agents.ts';
import { claude } from '../agents/setups/claude.ts';
import { codex } from '../agents/setups/codex.ts';
import { pi } from '../agents/setups/pi.ts';
import { script, type Step } from '../model/script.ts';
import { startModel } from '../model/server.ts';
import type { Files } from '../support/scratch-repository.ts';
import { SKEIN_BIN, ScratchSkein } from '../support/scratch-skein.ts';

/** How each wire format says that a reply ended at the output limit. */
const CUT_OFF: Array<[RegExp, string]> = [
  [/"stop_reason":"end_turn"/g, '"stop_reason":"max_tokens"'],
  [/"finish_reason":"stop"/g, '"finish_reason":"length"'],
  [/response\.completed/g, 'response.incomplete'],
  [/"status":"completed"/g, '"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"}'],
];

export async function listen(answer: (incoming, outgoing) => Promise<void>): Promise<string> {
  const server = createServer((incoming, outgoing) => void answer(incoming, outgoing).catch(() => outgoing.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** The real CLIs and the built-in agent, on a scripted model that can also answer prompts that Skein wrote. */
export async function withModel(files?: Files, environment: Record<string, string> = {}) {
  const model = await startModel();
  onTestFinished(() => model.close());
  const replies = new Map<string, Step>([['reply with the word ok.', { text: 'ok' }]]);
  const rig = { cutOff: (_body: string) => false };
  async function pass(incoming, outgoing) {
    let body = await text(incoming);
    const isCut = rig.cutOff(body);
    for (const [phrase, step] of replies) {
      body = body.replace(phrase, () => phrase + JSON.stringify(script(step)).slice(1, -1));
    }
    const reply = await fetch(model.url + incoming.url, { method: 'POST', body });
    outgoing.writeHead(reply.status, { 'content-type': reply.headers.get('content-type') });
    if (isCut) outgoing.write(CUT_OFF.reduce((all, [from, to]) => all.replace(from, to), await reply.text()));
    else for await (const chunk of reply.body) outgoing.write(chunk);
    outgoing.end();
  }
  const url = await listen(pass);
  const skein = new ScratchSkein({ files });
  delete skein.environment.SKEIN_CLAUDE_BIN;
  const proxy = { HTTPS_PROXY: model.url, HTTP_PROXY: model.url, NO_PROXY: '127.0.0.1' };
  Object.assign(skein.environment, scratchAgents(skein.userHome, url, [claude, codex, pi]), proxy, environment);
  await skein.serve();
  const calls = (phrase = '') =>
    model.requests.filter(
      ({ path, body }) => /(messages|responses|completions)$/.test(path) && JSON.stringify(body).includes(phrase),
    );
  return Object.assign(rig, { skein, model, replies, calls });
}

/** Runs the command with this on its standard input. */
export function piped(skein: ScratchSkein, args: string[], input: string | Buffer) {
  const { promise: ended, resolve } = Promise.withResolvers<{ code: number | null; stdout: string; stderr: string }>();
  const options = { cwd: skein.repository.root, env: skein.environment };
  const child = execFile(process.execPath, [SKEIN_BIN, ...args], options, (_error, stdout, stderr) =>
    resolve({ code: child.exitCode, stdout, stderr }),
  );
  child.stdin?.on('error', () => {}).end(input);
  return Object.assign(ended, { child });
}
