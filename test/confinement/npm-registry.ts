import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { Checkout, scratchFolder, type Files } from '../support/scratch-repository.ts';
import { serveLocally } from './probes.ts';

/** Serves the one package `greeting`, whose install script leaves a mark. `files` are a project that depends on it. */
export async function serveRegistry({ token }: { token?: string } = {}) {
  const source = new Checkout(scratchFolder());
  const manifest = { name: 'greeting', version: '1.0.0', scripts: { postinstall: 'touch script-ran' } };
  source.write({ 'package/package.json': JSON.stringify(manifest), 'package/index.js': 'module.exports = "hello"' });
  const tarball = execFileSync('tar', ['-czf', '-', '-C', source.root, 'package']);
  const integrity = `sha512-${hash('sha512', tarball, 'base64')}`;
  let downloads = 0;
  const { url, address } = await serveLocally((request, response) => {
    if (token && request.headers.authorization !== `Bearer ${token}`) return void response.writeHead(401).end('{}');
    if (!request.url?.endsWith('.tgz')) return void response.writeHead(404).end('{}');
    downloads++;
    response.end(tarball);
  });
  const own = { name: 'app', dependencies: { greeting: '1.0.0' } };
  const locked = {
    version: '1.0.0',
    resolved: `${url}/greeting/-/greeting-1.0.0.tgz`,
    integrity,
    hasInstallScript: true,
  };
  const scripts = { build: `node -p "require('greeting')" > built.txt`, test: 'grep hello built.txt' };
  const files: Files = {
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify({ ...own, scripts }),
    'package-lock.json': JSON.stringify({
      name: 'app',
      lockfileVersion: 3,
      packages: { '': own, 'node_modules/greeting': locked },
    }),
  };
  const npmrc = `registry=${url}/\naudit=false\nupdate-notifier=false\n${token ? `//${address}/:_authToken=${token}\n` : ''}`;
  return { address, files, npmrc, downloads: () => downloads };
}
