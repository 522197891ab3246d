import { collect } from '../../system/collect.ts';
import type { SessionOptions } from '../backend.ts';
import type { Bare } from '../bare.ts';
import { CliSession, type Conversation, type Link, type Protocol } from '../common/cli-session.ts';
import { lendFile } from '../common/lend-file.ts';
import { unsupported } from '../common/peer.ts';
import { parseJson, text, wire, wires } from '../common/wire.ts';
import { appServer, dialect, shakeHands } from './dialect.ts';
import { mapMessage } from './mapper.ts';
import { INITIAL_STATE } from './state.ts';

const MAX_CATALOGUE_BYTES = 16 * 1024 * 1024;

const FEATURES_OFF = [
  'browser_use',
  'code_mode',
  'code_mode_only',
  'computer_use',
  'goals',
  'hooks',
  'image_generation',
  'memories',
  'multi_agent',
  'multi_agent_v2',
  'shell_snapshot',
  'shell_tool',
  'sleep_tool',
  'tool_suggest',
  'unbounded_connection_retries',
  'unified_exec',
  'view_image',
];

const SETTINGS = [
  ...FEATURES_OFF.map((feature) => `features.${feature}=false`),
  'agents.enabled=false',
  'developer_instructions=""',
  'include_collaboration_mode_instructions=false',
  'include_environment_context=false',
  'include_permissions_instructions=false',
  'notify=[]',
  'otel.log_user_prompt=false',
  'project_doc_max_bytes=0',
  'skills.include_instructions=false',
  'tools.experimental_request_user_input.enabled=false',
  'tools.update_plan.enabled=false',
  'web_search="disabled"',
];

/** Some tools come with a model's entry in the catalogue, and no setting turns them off. */
const TOOLLESS_MODEL = {
  apply_patch_tool_type: null,
  experimental_supported_tools: [],
  multi_agent_version: null,
  shell_type: 'disabled',
  supports_search_tool: false,
  tool_mode: null,
};

export const bare: Bare = {
  open: (options) => new CliSession(options, prepare),
  hiddenInHome: ['AGENTS.md', 'AGENTS.override.md', 'skills'],
};

async function prepare(options: SessionOptions, released: AbortSignal): Promise<Protocol> {
  const { stdout } = await collect(options.launch(['debug', 'models']), {
    signal: released,
    maxBytes: MAX_CATALOGUE_BYTES,
  });
  const models = wires(wire(parseJson(stdout.toString())).models).map((model) => ({ ...model, ...TOOLLESS_MODEL }));
  if (models.length === 0) throw new Error('Codex did not list its models, so their tools cannot be turned off');
  const catalogue = lendFile(options, 'models.json', JSON.stringify({ models }));
  return {
    dialect,
    args: appServer([...SETTINGS, `model_catalog_json=${JSON.stringify(catalogue)}`]),
    variables: {},
    converse: (link) => converse(options, link),
  };
}

function converse({ cwd, model, effort, systemPrompt }: SessionOptions, link: Link): Conversation {
  const { peer } = link;
  let state = INITIAL_STATE;
  return {
    async begin(input) {
      await shakeHands(peer);
      const servers = Object.keys(wire(wire((await peer.call('config/read', { cwd })).config).mcp_servers));
      const { thread } = await peer.call('thread/start', {
        cwd,
        model,
        ephemeral: true,
        environments: [],
        baseInstructions: systemPrompt,
        sandbox: 'read-only',
        approvalPolicy: 'never',
        config: { mcp_servers: Object.fromEntries(servers.map((name) => [name, { enabled: false }])) },
      });
      state = { ...state, rootThread: text(wire(thread).id) };
      await peer.call('turn/start', {
        threadId: state.rootThread,
        effort,
        input: [{ type: 'text', text: input.text }],
      });
    },
    steer: async () => false,
    interrupt: () => peer.stop(),
    onMessage(message) {
      const mapped = mapMessage(state, message);
      state = mapped.state;
      link.emit(mapped.events);
      if (state.ended[0]) link.endTurn(state.ended[0].end);
    },
    onRequest: (method) => Promise.reject(unsupported(method)),
  };
}
