// Converting takes minutes of arithmetic, so it has a thread of its own and the server keeps answering.
import { parentPort, workerData } from 'node:worker_threads';
import { convertToGguf } from './convert.js';

await convertToGguf(workerData.folder, workerData.path, (bytes) => parentPort?.postMessage(bytes));
