import { CAPABILITIES } from './capabilities.ts';
import { startEngine, type Engine, type EngineOptions } from './start.ts';

export type { Engine, EngineOptions };

export const openEngine = (options: EngineOptions): Engine => startEngine(options, CAPABILITIES);
