import { createServer } from 'node:net';

/** A project whose dev script serves `page.html`. */
export function servedProject(page: string) {
  return {
    'package.json': JSON.stringify({ scripts: { dev: 'node serve.js' } }),
    'page.html': page,
    'serve.js': `
      require('node:http')
        .createServer((_, response) => {
          response.setHeader('content-type', 'text/html');
          response.end(require('node:fs').readFileSync('page.html'));
        })
        .listen(process.env.PORT, '127.0.0.1', () => console.log('\\x1b]0;title\\x07ready in ' + process.env.SKEIN_SANDBOX));`,
  };
}

export function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once('error', () => resolve(false));
    server.listen(port, '127.0.0.1', () => server.close(() => resolve(true)));
  });
}
