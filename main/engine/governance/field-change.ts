export interface FieldChange {
  field: string;
  value: unknown;
  seen?: string[] | undefined;
  /** Written even if it seems to change nothing, as when it overrules a rule that is saved with it. */
  always?: boolean;
}
