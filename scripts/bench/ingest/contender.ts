// One ingest in a process of its own, so that its peak memory is its own. It prints its figures as JSON.
import { readFileSync } from 'node:fs';
import type { Subject } from '../../../main/engine/audit/subject.ts';
import type { Context } from '../../../main/engine/context.ts';
import { lastOf, withEngine } from '../../demo/engine.ts';
import { loadRecording } from '../../demo/recording.ts';

const [mode, dataDir = '', path = ''] = process.argv.slice(2);

const inBatches = () =>
  withEngine({ dataDir }, async (_, engine) => {
    const file = engine.issueTicket({ access: 'read', path });
    const startMs = performance.now();
    const last = await lastOf(
      engine.stream('ingest.file', { file, timeZone: 'UTC' }, new AbortController().signal),
    );
    return { events: last?.report.events, ms: performance.now() - startMs };
  });

/** The same parser, folding and tables, with a commit after every event. */
async function oneByOne() {
  await import('../engine-source.ts');
  const { Store } = await import('../../../main/engine/store/store.ts');
  const { Auditor } = await import('../../../main/engine/audit/auditor.ts');
  const store = new Store(dataDir);
  const subject = store.get(
    'SELECT id AS key, name, cluster_id AS clusterId, workspace FROM connections',
  ) as Subject;
  const context = { store, now: () => new Date().toISOString() } as Context;
  const auditor = new Auditor(context, subject, path, { timeZone: 'UTC', service: null, again: false });
  const lines = readFileSync(path, 'utf8').trim().split('\n');
  const startMs = performance.now();
  for (const [at, line] of lines.entries()) {
    auditor.read(line, at + 1, 0);
    await auditor.save(path, at);
  }
  return { events: auditor.report.events, ms: performance.now() - startMs };
}

loadRecording(dataDir);
const result = await (mode === 'batches' ? inBatches : oneByOne)();
console.log(JSON.stringify({ ...result, peakMiB: process.resourceUsage().maxRSS / 1024 }));
