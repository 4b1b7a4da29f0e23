import type { EngineEvent } from './contract/index.ts';
import type { Reply } from './problem.ts';

/** A stream is pulled: the engine makes its next item only when the page asks, which bounds memory. */
export type PageMessage =
  | { type: 'call'; id: number; name: string; input: unknown }
  | { type: 'open'; stream: number; name: string; input: unknown }
  | { type: 'pull'; id: number; stream: number }
  | { type: 'close'; stream: number };

export type EngineMessage =
  { type: 'reply'; id: number; reply: Reply<unknown> } | { type: 'event'; event: EngineEvent };
