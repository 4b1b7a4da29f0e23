import { z } from 'zod';
import { Color } from './clusters.ts';
import { AnyCluster, Entity, EntityRef, type Method } from './common.ts';
import { EditResult } from './governance.ts';

const text = z.string().nullable();
const wait = z.boolean().default(true);
const Named = AnyCluster.extend({ name: z.string() });

export const Term = Entity.extend({
  description: text,
  synonyms: z.array(z.string()),
  steward: text,
  parent: text,
  /** From the top down to its parent. */
  ancestors: z.array(z.string()),
  /** Its parent leads back to it, so it stands at the top. */
  inCycle: z.boolean(),
  links: z.number(),
});
export type Term = z.infer<typeof Term>;

/** What is left out stays as it is, and null clears. */
export const TermDraft = z.object({
  description: text.optional(),
  synonyms: z.array(z.string()).optional(),
  steward: text.optional(),
  parent: text.optional(),
});
export type TermDraft = z.infer<typeof TermDraft>;

export const TagInfo = z.object({
  name: z.string(),
  description: text,
  color: Color.nullable(),
  sensitive: z.boolean(),
  spreads: z.boolean(),
  builtIn: z.boolean(),
  /** Someone else made it not sensitive, and it stays so here until that is accepted. */
  held: z.boolean(),
  /** False for a tag that is only in use. */
  defined: z.boolean(),
  /** The entities that have it, in any letter case. */
  uses: z.number(),
});
export type TagInfo = z.infer<typeof TagInfo>;

export const TagDraft = z.object({
  description: text.optional(),
  color: Color.nullable().optional(),
  sensitive: z.boolean().nullable().optional(),
  spreads: z.boolean().nullable().optional(),
});
export type TagDraft = z.infer<typeof TagDraft>;

export const RULE_KINDS = ['topic', 'group', 'field', 'table', 'column', 'index'] as const;
export type RuleKind = (typeof RULE_KINDS)[number];

/** The value of a rule's `rule` field. It is one value, so that two edits never mix into a rule that nobody wrote. */
export const NameRule = z.object({
  kind: z.enum(RULE_KINDS),
  pattern: z.string(),
  /** For a field or a column, a pattern for its topic, index or table. */
  within: text.default(null),
  owner: text.default(null),
  tags: z.array(z.string()).default([]),
  priority: z.int().default(0),
});
export type NameRule = z.infer<typeof NameRule>;

export const RuleInfo = z.object({
  name: z.string(),
  /** Null if what the governance topic holds is no rule. */
  rule: NameRule.nullable(),
  /** Why it gives nothing, or no owner. */
  trouble: text,
  /** The entities that it offers a value. */
  matches: z.number(),
  /** Those that get no owner, because another rule names a different one. */
  disputed: z.number(),
});
export type RuleInfo = z.infer<typeof RuleInfo>;

export const RuleMatch = Entity.extend({
  /** What becomes of the rule's owner. Null if it names none. */
  outcome: z.enum(['given', 'disputed', 'outranked']).nullable(),
  /** Why it is not given, or which tags were removed by hand. */
  note: text,
});
export type RuleMatch = z.infer<typeof RuleMatch>;

export const RulePreview = z.object({
  total: z.number(),
  disputed: z.number(),
  outranked: z.number(),
  /** How many names of that kind are known. */
  candidates: z.number(),
  /** Those with a note come first. */
  matches: z.array(RuleMatch),
});
export type RulePreview = z.infer<typeof RulePreview>;

export const RuleEffect = z.object({
  field: z.string(),
  state: z.enum(['given', 'disputed', 'outranked']),
  offers: z.array(z.object({ rule: z.string(), value: z.union([z.string(), z.boolean()]) })),
});
export type RuleEffect = z.infer<typeof RuleEffect>;

const removal = { effect: 'local-write', input: Named.extend({ wait }), output: EditResult } as const;
/** With `create`, a name that is taken is refused. */
const Saving = Named.extend({ create: z.boolean().default(false), wait });

export const glossaryMethods = {
  /** Each parent is followed by its children. */
  'terms.list': { effect: 'read', input: AnyCluster, output: z.array(Term) },
  'terms.get': {
    effect: 'read',
    input: Named,
    output: z.object({ term: Term, children: z.array(Term), linked: z.array(Entity) }),
  },
  'terms.of': { effect: 'read', input: EntityRef, output: z.array(Term) },
  'terms.save': {
    effect: 'local-write',
    input: Saving.extend({ ...TermDraft.shape, rename: z.string().optional() }),
    output: EditResult,
  },
  /** Its links go, and its children move up. */
  'terms.delete': removal,
  'terms.link': {
    effect: 'local-write',
    input: Named.extend({ entities: z.array(z.string().min(1)).min(1), linked: z.boolean(), wait }),
    output: EditResult,
  },
  'tags.list': { effect: 'read', input: AnyCluster, output: z.array(TagInfo) },
  /** The tags that any workspace defines, for chips and pickers. */
  'tags.defined': {
    effect: 'read',
    input: z.object({}),
    output: z.array(TagInfo.pick({ name: true, description: true, color: true })),
  },
  'tags.save': { effect: 'local-write', input: Saving.extend(TagDraft.shape), output: EditResult },
  /** Entities keep the tag. */
  'tags.delete': removal,
  'tags.accept': { effect: 'local-write', input: Named, output: z.null() },
  'rules.list': { effect: 'read', input: AnyCluster, output: z.array(RuleInfo) },
  /** What a rule would do. It stands in for the saved one of that name. */
  'rules.preview': {
    effect: 'read',
    input: Named.extend({ rule: NameRule, limit: z.int().min(0).optional() }),
    output: RulePreview,
  },
  'rules.explain': { effect: 'read', input: EntityRef, output: z.array(RuleEffect) },
  'rules.save': { effect: 'local-write', input: Saving.extend({ rule: NameRule }), output: EditResult },
  'rules.delete': removal,
} as const satisfies Record<string, Method>;
