import type { ServiceConfig } from '../../shared/service/config.ts';
import type { Measure } from '../../shared/service/meters.ts';

type Write = (fields: Record<string, unknown>, message: string) => void;

/** What `headwater serve` gives its engine. A laptop has none. */
export interface Serving {
  config: ServiceConfig;
  /** Tells this process from the others that share its work. */
  instance: string;
  /** Never give it a secret, a payload or an event's value. */
  log: Record<'debug' | 'info' | 'warn' | 'error', Write>;
  measure: Measure;
}
