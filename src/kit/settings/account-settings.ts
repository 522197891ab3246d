import { z } from 'zod';
import { BUDGET_FORM, formatBudget, parseBudget, type Budget } from '../../domain/budget.ts';
import { BACKEND_NAME } from '../backend-names.ts';
import * as is from '../text/value-types.ts';
import { setting, type Setting } from './setting.ts';

const budget: is.ValueType<Budget | null> = {
  expected: BUDGET_FORM,
  schema: z.preprocess(
    (value) => (typeof value === 'string' || typeof value === 'number' ? (parseBudget(String(value)) ?? value) : value),
    z.object({ amount: z.number().positive(), unit: z.enum(['usd', 'tokens']) }).nullable(),
  ),
  write: (value) => value && formatBudget(value),
};

/** A project can lower the user's budget and never lift it. */
function tighter(lower: Budget | null, higher: Budget | null): Budget | null {
  return lower && (higher === null || higher.unit !== lower.unit || higher.amount > lower.amount) ? lower : higher;
}

const members = z.array(z.string().trim().min(1)).min(1);
const poolsInText = (text: string): unknown =>
  Object.fromEntries(
    text
      .split(',')
      .map((pool) => pool.trim().split(/[\s=]+/))
      .map(([name, ...accounts]) => [name, accounts]),
  );

function hiding(what: string, variable: string): Setting<boolean> {
  const help = `Hide ${what} in the cockpit and the terminal. JSON and exports are unchanged.`;
  return { type: is.toggle, default: false, scope: 'user', help, xezar: { variables: [variable] } };
}

export const ACCOUNT_SETTINGS = {
  defaultAccounts: setting({
    type: is.mapOf(BACKEND_NAME, 'a map of backend to account or pool, such as claude=work'),
    default: {},
    scope: 'project',
    help: "The account or pool of a step that names none. Unset: the CLI's own login. The layers are merged.",
    merge: (lower, higher) => ({ ...lower, ...higher }),
    loosens: (accounts) => Object.keys(accounts).length > 0,
  }),
  accountPools: setting<Record<string, string[]>>({
    type: {
      expected: 'a map of name to a list of accounts, such as main=work home',
      schema: z.preprocess(
        (value) => (typeof value === 'string' ? poolsInText(value) : value),
        z.record(z.string().min(1), members),
      ),
    },
    default: {},
    scope: 'user',
    help: 'Named lists of accounts, for `--account <pool>`.',
  }),
  taskBudget: setting({
    type: budget,
    default: null,
    scope: 'project',
    help: 'What one task may use before it stops and asks.',
    merge: tighter,
  }),
  projectBudget: setting({
    type: budget,
    default: null,
    scope: 'project',
    help: "What one project's tasks may use in a day.",
    merge: tighter,
  }),
  dailyBudget: setting({
    type: budget,
    default: null,
    scope: 'user',
    help: 'What all tasks together may use in a day.',
  }),
  hideTokens: hiding('token counts', 'XEZ_HIDE_TOKEN_USAGE'),
  hideCost: hiding('cost', 'XEZ_HIDE_COST'),
  hideUsage: hiding('both token counts and cost', 'XEZ_HIDE_TOKEN_METRICS'),
};
