import { parentPort, workerData } from 'node:worker_threads';
import { attempt } from '../../../shared/problem.ts';
import type { Request, ThreadData } from './thread.ts';
import { Workbench } from './workbench.ts';

const { computation, stop } = workerData as ThreadData;
const workbench = await Workbench.open(computation, stop);

parentPort?.on('message', (request: Request) => {
  if (request.type === 'close') {
    workbench.close();
    parentPort?.close();
    return;
  }
  void attempt(() =>
    request.type === 'add' ? workbench.add(request.table, request.rows) : workbench.next(),
  ).then((reply) => parentPort?.postMessage(reply));
});
