import { testStepsOf, type clusterStreams, type TestStep } from '../../../../shared/contract/clusters.ts';
import { fail } from '../../../../shared/problem.ts';
import type { Context, StreamHandlers } from '../../context.ts';
import { explain } from '../../dispatcher.ts';
import { assertLive, withChanges } from '../connections.ts';
import { failure, Probe } from './probe.ts';
import { testSteps } from './steps.ts';

export const clusterStreamHandlers = (context: Context): StreamHandlers<typeof clusterStreams> => ({
  async *'clusters.test'({ cluster, draft }, signal) {
    const { connections } = context;
    const saved = draft && cluster === undefined ? undefined : connections.choose(cluster);
    if (saved) assertLive(saved);
    else if (!draft?.bootstrap)
      fail('bad-input', 'There is no address to test.', 'Give a bootstrap address.');
    if (saved) connections.refusals.forgive(saved.key);
    const settings = withChanges(saved ?? { name: 'This connection', color: 'blue' }, draft ?? {});
    const finished = new AbortController();
    const steps = testSteps(
      { settings, saved, connections },
      new Probe(AbortSignal.any([signal, finished.signal])),
    );
    const { tunnel, sasl } = settings.security;
    const uses = {
      registry: Boolean(settings.registryUrl),
      tunnel: Boolean(tunnel),
      mechanism: sasl?.mechanism ?? 'none',
    } as const;
    try {
      for (const step of testStepsOf(uses)) {
        const running: TestStep = {
          step,
          state: 'running',
          summary: '',
          findings: [],
          problem: null,
          elapsedMs: 0,
        };
        yield running;
        if (signal.aborted) return;
        const start = performance.now();
        const outcome = await steps[step]().catch((error: unknown) =>
          failure(explain(context, 'clusters.test', error)),
        );
        if (signal.aborted) return;
        const state = outcome.findings?.some((finding) => finding.state === 'warning') ? 'warning' : 'ok';
        yield { ...running, state, ...outcome, elapsedMs: Math.round(performance.now() - start) };
        if (outcome.problem) return;
      }
    } finally {
      finished.abort();
    }
  },
});
