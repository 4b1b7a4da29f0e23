import type { Attribution } from '../contract/producers.ts';
import { formatBytes, formatCount } from '../format.ts';

export const producerLabel = (producerId: string | null): string =>
  producerId === null ? 'No producer id' : `Producer ${producerId}`;

/** A slow writer must not round to zero. */
export const formatRate = (perSecond: number): string =>
  perSecond === 0 || perSecond >= 10
    ? formatCount(Math.round(perSecond))
    : perSecond < 0.01
      ? '< 0.01'
      : perSecond.toFixed(perSecond < 1 ? 2 : 1);

export const formatByteRate = (perSecond: number): string =>
  perSecond > 0 && perSecond < 1 ? '< 1 B/s' : `${formatBytes(Math.round(perSecond))}/s`;

export const formatShare = (share: number): string =>
  share > 0 && share < 0.01 ? '< 1%' : `${Math.round(share * 100)}%`;

/** What stands in place of an application's name while there is none. */
export function describeDoubt({ candidates }: Pick<Attribution, 'candidates'>): string {
  const names = candidates.map(({ app }) => app);
  if (names.length === 0) return 'unknown';
  return names.length > 2 ? `${names.length} candidates` : `perhaps ${names.join(' or ')}`;
}

/** A rate against its usual one. */
export const formatChange = (factor: number): string =>
  factor >= 2
    ? `×${formatCount(Math.round(factor))}`
    : `${factor < 0.995 ? '−' : '+'}${Math.round(Math.abs(factor - 1) * 100)}%`;
