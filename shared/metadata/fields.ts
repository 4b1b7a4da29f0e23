/** The single-valued fields that every entity can have. Any other field name is kept as written. */
export const TEXT_FIELDS = ['owner', 'service', 'description', 'sla', 'sensitivity'] as const;
export type TextField = (typeof TEXT_FIELDS)[number];

export const isTextField = (field: string): field is TextField => TEXT_FIELDS.some((name) => name === field);

export const TAG_PREFIX = 'tag:';
export const tagField = (tag: string): string => TAG_PREFIX + tag;
export const tagOf = (field: string): string | null =>
  field.startsWith(TAG_PREFIX) ? field.slice(TAG_PREFIX.length) : null;

/** Links an entity to a term of the glossary. */
export const termField = (term: string): string => `term:${term}`;
export const termOf = (field: string): string | null => /^term:(.+)$/s.exec(field)?.[1] ?? null;

export const synonymField = (synonym: string): string => `synonym:${synonym}`;
export const synonymOf = (field: string): string | null => /^synonym:(.+)$/s.exec(field)?.[1] ?? null;

/** A policy's YAML. Approvals pin its every byte. */
export const POLICY_TEXT_FIELD = 'definition';

/** With a user's name, a field of a team. */
export const MEMBER_PREFIX = 'member:';

/** A member of a set is a field of its own, true or false. */
export const isMemberField = (field: string): boolean =>
  /^(tag:|term:|synonym:|cleared:|clientId:|member:|edge:|exists$)/.test(field);

/** Fields that a feature keeps and shows in its own way. They are no text to search for or to list in a panel. */
export const isFeatureField = (field: string): boolean =>
  /^(finding|review|scan|runs|cleared|stops|quality|term|synonym|flink):/.test(field);

/** With the id of a finding of the access audit, the field that holds why it was accepted. */
export const ACCEPTED_PREFIX = 'accepted:';
