import { killMarked } from './end-processes.ts';

const [prefix] = process.argv.slice(2);
if (prefix) void killMarked(prefix);
