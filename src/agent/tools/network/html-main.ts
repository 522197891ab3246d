import { parentPort, workerData } from 'node:worker_threads';
import { convert } from 'html-to-text';

parentPort?.postMessage(convert(...(workerData as Parameters<typeof convert>)));
