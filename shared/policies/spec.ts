import type { z } from 'zod';

export type TargetKind = 'topic' | 'table' | 'column';

/** What the form, the YAML and the engine all know about an action. */
export interface ActionSpec<Settings> {
  label: string;
  /** One sentence, for choosing it. */
  summary: string;
  /** The tag that a new policy starts with. */
  usualTag: string;
  /** Strict, so that a misspelt key is an error. What it gives must parse again to itself. It holds no secret. */
  settings: z.ZodType<Settings>;
  /** Where a new form starts. It need not be valid. */
  initial: Settings;
  /** A tagged entity of another kind is passed over. */
  kinds(settings: Settings): TargetKind[];
  /** A tag on a field counts for its topic. */
  byFields?: boolean;
  /** Ends the sentence "When a topic has the tag X, …". */
  describe(settings: Settings): string;
}
