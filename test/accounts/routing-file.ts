const lane = (id: string, vendor: string, tier: string, more?: object) => {
  const [tool, model] = id.split('/');
  const traits = { vision: true, imageGeneration: false, local: false, enforcesToolLimits: true, advisoryOnly: false };
  return [id, { tool, model, vendor, tier, ...traits, ...more }] as const;
};

const row = (id: string, kind: string, lanes: string[], more?: object) => {
  return {
    id,
    title: 'A title',
    trigger: 'A trigger',
    class: kind,
    writes: true,
    workflows: ['plain.yaml'],
    lanes,
    ...more,
  };
};

/** A valid routing.json, new at each call. */
export function routingFile() {
  return {
    schemaVersion: 1,
    defaults: { source: 'tests', version: 1 },
    leader: { tool: 'claude', login: 'default', rule: 'It runs no tasks.' },
    tools: { claude: { usesLogins: true, rotation: ['a', 'b', 'absent'] }, pi: { usesLogins: false } },
    lanes: Object.fromEntries([
      lane('claude/opus', 'anthropic', 'very-strong', { engineModel: 'opus[1m]' }),
      lane('claude/sonnet', 'anthropic', 'mid'),
      lane('claude/haiku', 'anthropic', 'cheap', { enabled: false }),
      lane('claude/rare', 'anthropic', 'very-strong'),
      lane('pi/small', 'homemade', 'cheap', { enforcesToolLimits: false }),
    ]),
    reservedLanes: { 'claude/rare': { escalation: true, rows: [] } },
    globalBans: [
      { id: 'local-never-writes', checkedAt: 'file', rule: 'As it says.' },
      { id: 'tool-limits', checkedAt: 'file', rule: 'As it says.' },
      { id: 'no-self-review', checkedAt: 'dispatch', rule: 'As it says.' },
    ],
    tieRule: 'The narrower row wins.',
    noMatch: { attended: 'ask-owner', unattended: 'park', rule: 'Ask.' },
    lookAlikes: [],
    rows: [
      row('fix', 'implementation', ['claude/haiku', 'pi/small', 'claude/opus', 'claude/sonnet'], {
        alsoDispatch: ['review'],
      }),
      row('review', 'review', ['claude/opus'], {
        writes: false,
        neverAuthor: true,
        never: [{ tier: 'cheap', why: 'Too weak.' }],
      }),
      row('audit', 'security-and-release', ['claude/opus'], { writes: false, neverAuthor: true }),
      row('sync', 'mechanical', [], { handledBy: 'leader' }),
    ],
  };
}
