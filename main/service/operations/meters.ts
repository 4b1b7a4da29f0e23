import { Counter, Gauge, Histogram, type Registry } from 'prom-client';
import { METERS, type Measure, type MeterName } from '../../../shared/service/meters.ts';

export const PREFIX = 'headwater_';
export const QUICK_SECONDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60];
/** A destination may be away for hours. */
const ANY_SECONDS = [...QUICK_SECONDS, 300, 1800, 7200];

type Recorder = (labels: Record<string, string>, value: number | null) => void;

function recorderOf(meter: MeterName, registry: Registry): Recorder {
  const { kind, labels, help } = METERS[meter];
  const settings = {
    name: PREFIX + meter,
    help,
    labelNames: ['workspace', ...labels],
    registers: [registry],
  };
  switch (kind) {
    case 'gauge': {
      const gauge = new Gauge<string>(settings);
      return (at, value) => (value === null ? gauge.remove(at) : gauge.set(at, value));
    }
    case 'counter': {
      const counter = new Counter<string>(settings);
      return (at, value) => value !== null && counter.inc(at, Math.max(0, value));
    }
    case 'histogram': {
      const histogram = new Histogram<string>({ ...settings, buckets: ANY_SECONDS });
      // The broker's clock may be ahead of this one.
      return (at, value) => value !== null && histogram.observe(at, Math.max(0, value));
    }
  }
}

/** What the engine measures with. A figure that is no number is unknown, and never stops the work that gave it. */
export function engineMeters(registry: Registry): Measure {
  const names = Object.keys(METERS) as MeterName[];
  const recorders = new Map(names.map((name) => [name, recorderOf(name, registry)]));
  return (name, labels, value) => recorders.get(name)?.(labels, Number.isFinite(value) ? value : null);
}
