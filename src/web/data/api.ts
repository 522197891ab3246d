import { create } from 'zustand';
import { createClient, type Client } from '../../client/client.ts';
import { fetchTransport } from '../../client/fetch-transport.ts';

const TOKEN_KEY = 'skein.token';

interface Access {
  signedOut: boolean;
  linkRefused: boolean;
}

export const useAccess = create<Access>(() => ({ signedOut: false, linkRefused: false }));

const transport = fetchTransport(() => localStorage.getItem(TOKEN_KEY));

export const api: Client = createClient(async (request) => {
  const response = await transport(request);
  if (response.status === 401) useAccess.setState({ signedOut: true });
  return response;
});

function clientWith(credential: string): Client {
  return createClient(fetchTransport(() => credential));
}

/** Trades the code of a sign-in link for the token. A browser that has one already loses nothing by a spent link. */
export async function redeemLink(): Promise<void> {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (code === null) return;
  history.replaceState(null, '', location.pathname + location.search);
  try {
    keepToken((await clientWith(code).call('links.redeem', {})).token);
  } catch {
    useAccess.setState({ linkRefused: true });
  }
}

export async function signIn(token: string): Promise<void> {
  await clientWith(token).call('engine.status', {});
  keepToken(token);
}

function keepToken(token: string): void {
  localStorage.setItem(TOKEN_KEY, token);
  useAccess.setState({ signedOut: false, linkRefused: false });
}

/** Picks up a link pasted into this tab, and a sign-in in another one. */
export function listenForSignIn(): void {
  addEventListener('hashchange', () => void redeemLink());
  addEventListener('storage', ({ key }) => key === TOKEN_KEY && useAccess.setState({ signedOut: false }));
}

/** `randomUUID` is missing on a page served over plain HTTP from another machine. */
export function randomKey(): string {
  return crypto.getRandomValues(new BigUint64Array(2)).join('-');
}
