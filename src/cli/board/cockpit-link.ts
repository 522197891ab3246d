/** The address of a page of the cockpit that signs one browser in, once. */
export function signInLink(url: string, code: string, page = '/'): string {
  return `${url}${page}#code=${code}`;
}

/** Resolves to whether a browser could be started. */
export async function openBrowser(link: string): Promise<boolean> {
  const { default: open } = await import('open');
  return open(link).then(
    () => true,
    () => false,
  );
}
