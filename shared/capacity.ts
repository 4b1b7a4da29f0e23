import type { Disk, TroubledPartition } from './contract/housekeeping.ts';

/** A topic is skewed when it is this large, and its largest partition is this many times the mean. */
export const SKEW = { bytes: 1024 * 1024, factor: 1.75 };

export const FULL_DISK = { warning: 0.85, critical: 0.95 };

/** From 0 to 1. Null if the broker does not say. */
export const usedShare = ({ totalBytes, usableBytes }: Disk): number | null =>
  totalBytes && usableBytes !== null ? 1 - usableBytes / totalBytes : null;

/** Whether an election would move it: its preferred replica is in sync, and does not lead. */
export const awaitsElection = ({
  leader,
  replicas: [preferred = -1],
  inSync,
}: Pick<TroubledPartition, 'leader' | 'replicas' | 'inSync'>): boolean =>
  leader !== preferred && inSync.includes(preferred);
