import type { Login } from '../backend.ts';

/** For an agent with many providers, which is logged in if it can use any of them. */
export function loginWith(version: string | null, providers: readonly string[]): Login {
  const account = [...new Set(providers)].join(', ') || null;
  return { version, loggedIn: account !== null, account, warning: null };
}
