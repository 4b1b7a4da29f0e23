import type { Activity } from '../../shared/contract/activity.ts';
import type { Tone } from '../ui/Badge.tsx';

export const OUTCOME_TONES: Record<Activity['outcome'], Tone> = {
  started: 'neutral',
  done: 'ok',
  incomplete: 'warning',
  stopped: 'warning',
  failed: 'danger',
};
