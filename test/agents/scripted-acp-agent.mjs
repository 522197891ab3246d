// An ACP agent that plays the steps in its prompt, for agents that cannot run offline and for faults.
// SCRIPTED_QUIRKS is a JSON object that changes its greeting and its sessions.
import { execSync, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const quirks = JSON.parse(process.env.SCRIPTED_QUIRKS ?? '{}');
const SESSION_ID = 'scripted-session';
const incoming = new EventEmitter();
const chosen = { model: 'small', thought_level: 'low' };
let servers = [];
let requests = 0;

const send = (message) => console.log(JSON.stringify({ jsonrpc: '2.0', ...message }));
const update = (fields) => send({ method: 'session/update', params: { sessionId: SESSION_ID, update: fields } });
const say = (text) => update({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });
const fail = (error) => Promise.reject(Object.assign(new Error(error.message), { error }));

async function ask(method, params) {
  const id = `agent-${++requests}`;
  send({ id, method, params: { sessionId: SESSION_ID, ...params } });
  const [reply] = await once(incoming, id);
  return reply.result;
}

const configOptions = () =>
  Object.entries({ model: ['small', 'large'], thought_level: ['low', 'high'] }).map(([category, values]) => ({
    type: 'select',
    id: `${category}-option`,
    name: category,
    category,
    currentValue: chosen[category],
    options: values.map((value) => ({ value, name: value.toUpperCase() })),
  }));

/** Resolves to false if it was refused. */
async function write(path) {
  const content = [{ type: 'diff', path, newText: 'written\n' }];
  const toolCall = { toolCallId: `write-${path}`, title: 'Write a file', kind: 'edit', content };
  update({ sessionUpdate: 'tool_call', ...toolCall });
  const kinds = ['allow_always', 'allow_once', 'reject_once'];
  const options = kinds.map((kind, at) => ({ kind, name: kind, optionId: `option-${at}` }));
  const { outcome } = await ask('session/request_permission', {
    toolCall: { toolCallId: toolCall.toolCallId },
    options,
  });
  const allowed = outcome.optionId === 'option-1';
  if (allowed) writeFileSync(path, 'written\n');
  update({
    sessionUpdate: 'tool_call_update',
    toolCallId: toolCall.toolCallId,
    status: allowed ? 'completed' : 'failed',
  });
  return allowed;
}

async function callServer({ method, params, pass }) {
  const [{ command, args, env }] = servers;
  const variables = Object.fromEntries(env.map(({ name, value }) => [name, pass ?? value]));
  const server = spawn(command, args, { env: { ...process.env, ...variables } });
  server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
  server.stdin.on('error', () => {});
  const lines = createInterface({ input: server.stdout });
  const [line] = await Promise.race([once(lines, 'line'), once(lines, 'close')]);
  server.stdin.end();
  say(line ?? 'Hung up on.');
}

async function prompt({ prompt: blocks }) {
  const heard = blocks.map(({ type, text }) => text ?? `<${type}>`).join('');
  const steps = JSON.parse(/PLAY<<(.*)>>/.exec(heard)?.[1] ?? '[{ "echo": true }]');
  for (const step of steps) {
    if (step.say) say(step.say);
    if (step.echo) say(heard);
    if (step.tellChoices) say(Object.values(chosen).join(' '));
    if (step.tellVariable) say(process.env[step.tellVariable] ?? 'unset');
    if (step.update) update(step.update);
    if (step.form) say(JSON.stringify(await ask('elicitation/create', { mode: 'form', ...step.form })));
    if (step.shell) {
      const content = [{ type: 'content', content: { type: 'text', text: String(execSync(step.shell)) } }];
      update({ sessionUpdate: 'tool_call', toolCallId: 'shell', title: step.shell, kind: 'execute' });
      update({ sessionUpdate: 'tool_call_update', toolCallId: 'shell', status: 'completed', content });
    }
    if (step.mcp) await callServer(step.mcp);
    if (step.write && !(await write(step.write))) break;
    // Like an agent that is still setting its turn up, it misses the first cancellation.
    if (step.waitForCancel) return once(incoming, 'session/cancel').then(stopAtCancel);
    if (step.error) return fail(step.error);
    if (step.stopReason) return { stopReason: step.stopReason };
  }
  return { stopReason: 'end_turn' };
}

const stopAtCancel = () => once(incoming, 'session/cancel').then(() => ({ stopReason: 'cancelled' }));

const METHODS = {
  initialize: () => ({
    protocolVersion: quirks.protocolVersion ?? 1,
    agentInfo: { name: 'scripted', version: '1.2.3' },
    agentCapabilities: { loadSession: !quirks.forgets, promptCapabilities: { image: !quirks.blind } },
  }),
  'session/new'({ mcpServers }) {
    servers = mcpServers;
    if (quirks.loggedOut) return fail({ code: -32000, message: 'Authentication required' });
    return { sessionId: SESSION_ID, configOptions: quirks.hasNoChoices ? [] : configOptions() };
  },
  'session/load'({ sessionId }) {
    if (sessionId !== SESSION_ID) return fail({ code: -32002, message: 'Resource not found' });
    say('Words from before.');
    update({ sessionUpdate: 'usage_update', used: 1, size: 2, cost: { amount: 2, currency: 'USD' } });
    return {};
  },
  'session/set_config_option'({ configId, value }) {
    chosen[configId.replace('-option', '')] = value;
    return { configOptions: configOptions() };
  },
  'session/prompt': prompt,
};

for await (const line of createInterface({ input: process.stdin })) {
  const message = JSON.parse(line);
  const { id, method, params } = message;
  if (id === undefined || method === undefined) incoming.emit(method ?? id, message);
  else {
    Promise.resolve(METHODS[method](params)).then(
      (result) => send({ id, result }),
      ({ error }) => send({ id, error }),
    );
  }
}
