import { hash } from 'node:crypto';
import type { Problem } from '../../../../../shared/problem.ts';
import type { OpenLineageDestination } from '../../../../../shared/service/destinations/openlineage.ts';
import { httpCaller } from '../../http.ts';
import { Refused } from '../../sender.ts';
import { envelope, facetsOn, type FacetName, type Facets, type Name } from './spec.ts';

/** So that a receiver which has lost its data gets it back. */
const RESEND_AFTER_MS = 86_400_000;

export interface Statement {
  holder: 'Dataset' | 'Job';
  name: Name;
  facets: Facets;
  /** A job's inputs and outputs: what tells whether they changed, and how to write them if so. */
  links?: { summary: unknown; write: () => object };
}

interface Sent {
  digest: string;
  atMs: number;
  facets: FacetName[];
  refused: boolean;
}

/** Posts what differs from this instance's last post. Forgetting costs only a repeat. */
export function poster(settings: OpenLineageDestination, now: () => string) {
  const call = httpCaller('The OpenLineage server', settings);
  const isBare = typeof settings.url === 'string' && new URL(settings.url).pathname === '/';
  const memory = new Map<string, Sent>();

  /** Resolves with the reason if the receiver refuses it. With `insist`, what it refused before is offered again. */
  return async function post(
    { holder, name, facets, links }: Statement,
    insist: boolean,
    signal: AbortSignal,
  ): Promise<Problem | null> {
    const key = JSON.stringify([holder, name]);
    const digest = hash('sha256', JSON.stringify([facets, links?.summary]), 'base64');
    const [time, last] = [now(), memory.get(key)];
    const atMs = Date.parse(time);
    if (last?.digest === digest && atMs - last.atMs < RESEND_AFTER_MS && !(last.refused && insist))
      return null;

    // A schema that has left the cache is only not known.
    const dropped = (last?.facets ?? []).filter((facet) => facet !== 'schema').map((facet) => [facet, null]);
    const entity = { ...name, facets: facetsOn(holder, { ...Object.fromEntries(dropped), ...facets }) };
    const body = { ...envelope(holder, time), [holder.toLowerCase()]: entity, ...links?.write() };
    try {
      await call({ body, ...(isBare && { path: '/api/v1/lineage' }) }, signal);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      memory.set(key, { digest, atMs, facets: last?.facets ?? [], refused: true });
      return error.problem;
    }
    memory.set(key, { digest, atMs, facets: Object.keys(facets) as FacetName[], refused: false });
    return null;
  };
}
