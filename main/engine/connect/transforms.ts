import { childPath } from '../../../shared/metadata/field-paths.ts';
import { compile } from '../evidence/java-regex.ts';
import { first, isOn, listOf, type Config } from './config.ts';
import type { Pair, Reshape } from './reshape.ts';

export interface Step {
  /** The class without its package, as in `MaskField`. */
  type: string;
  side: 'key' | 'value';
  /** Whether it applies to a topic's records. Undefined where each record decides. */
  appliesTo(topic: string | null): boolean | undefined;
  option(name: string): string | undefined;
}

function predicateOf(config: Config, alias: string, side: Step['side']): Step['appliesTo'] {
  const name = first(config, `transforms.${alias}.predicate`);
  if (!name) return () => true;
  const [type = '', negate] = [
    first(config, `predicates.${name}.type`),
    isOn(config, `transforms.${alias}.negate`),
  ];
  // A tombstone has no fields in its value.
  if (type.endsWith('.RecordIsTombstone') && side === 'value') return () => negate;
  const pattern = type.endsWith('.TopicNameMatches')
    ? compile(config[`predicates.${name}.pattern`] ?? '')
    : null;
  return (topic) => (pattern && topic !== null ? pattern.matches(topic) !== negate : undefined);
}

export const stepsOf = (config: Config): Step[] =>
  listOf(config.transforms).map((alias) => {
    const option = (name: string) => config[`transforms.${alias}.${name}`];
    const [type = '', suffix] = (option('type') ?? '').trim().replace(/^.*\./, '').split('$');
    const side = suffix === 'Key' ? 'key' : 'value';
    return { type, side, appliesTo: predicateOf(config, alias, side), option };
  });

const topField = ({ side }: Step, name = '') => childPath(side, name.trim());
const fieldsOf = (step: Step, list: string | undefined) => listOf(list).map((name) => topField(step, name));
const namedField = (step: Step) =>
  step.option('field.syntax.version')?.toUpperCase() === 'V2'
    ? [...(step.option('field') ?? '').matchAll(/`([^`]*)`|[^.]+/g)].reduce(
        (path, [bare, quoted]) => childPath(path, quoted ?? bare),
        step.side as string,
      )
    : topField(step, step.option('field'));

/** Takes the row out of Debezium's envelope. Any other record passes as it is. */
export const unwrapped = (isChange: boolean, keepsDeleted = false): Reshape[] => {
  const rows = ['value.after', ...(keepsDeleted ? ['value.before'] : [])];
  return [
    { kind: 'keep', within: 'value', paths: rows, rest: isChange ? 'dropped' : 'unknown' },
    { kind: 'move', pairs: rows.map((row) => [row, 'value']) },
  ];
};

const leavesFields = () => [];

/** `isChange` says that the records are known to be in Debezium's envelope. */
const TRANSFORMS: Record<string, (step: Step, isChange: boolean) => Reshape[]> = {
  Cast: leavesFields,
  Filter: leavesFields,
  InsertHeader: leavesFields,
  RegexRouter: leavesFields,
  SetSchemaMetadata: leavesFields,
  TimestampConverter: leavesFields,
  TimestampRouter: leavesFields,
  MaskField: (step) => [{ kind: 'mask', paths: fieldsOf(step, step.option('fields')) }],
  ReplaceField(step) {
    const { option, side } = step;
    const paths = fieldsOf(step, option('include') ?? option('whitelist'));
    const pairs = listOf(option('renames')).map((pair): Pair => {
      const [from, to] = pair.split(':');
      return [topField(step, from), topField(step, to ?? from)];
    });
    return [
      { kind: 'drop', paths: fieldsOf(step, option('exclude') ?? option('blacklist')) },
      ...(paths.length > 0 ? [{ kind: 'keep', within: side, paths, rest: 'dropped' } as const] : []),
      { kind: 'move', pairs },
    ];
  },
  // What it adds takes the place of any field of that name.
  InsertField(step) {
    const added = ['static', 'topic', 'partition', 'offset', 'timestamp'].flatMap(
      (kind) => step.option(`${kind}.field`) ?? [],
    );
    return [{ kind: 'drop', paths: added.map((name) => topField(step, name.replace(/[!?]$/, ''))) }];
  },
  Flatten: ({ side, option }) => [{ kind: 'flatten', within: side, delimiter: option('delimiter') ?? '.' }],
  HoistField: (step) => [{ kind: 'move', pairs: [[step.side, topField(step, step.option('field'))]] }],
  ExtractField: (step) => [
    { kind: 'keep', within: step.side, paths: [namedField(step)], rest: 'dropped' },
    { kind: 'move', pairs: [[namedField(step), step.side]] },
  ],
  ValueToKey: ({ option }) => [
    { kind: 'drop', paths: ['key'] },
    {
      kind: 'copy',
      pairs: listOf(option('fields')).map((name) => [childPath('value', name), childPath('key', name)]),
    },
  ],
  HeaderFrom(step) {
    const headers = listOf(step.option('headers'));
    const pairs = fieldsOf(step, step.option('fields')).map((path, at): Pair => [
      path,
      childPath('headers', headers[at] ?? ''),
    ]);
    return [{ kind: step.option('operation') === 'move' ? 'move' : 'copy', pairs }];
  },
  DropHeaders: ({ option }) => [
    { kind: 'drop', paths: listOf(option('headers')).map((name) => childPath('headers', name)) },
  ],
  ExtractNewRecordState: ({ option }, isChange) =>
    unwrapped(
      isChange,
      /rewrite/.test(option('delete.tombstone.handling.mode') ?? option('delete.handling.mode') ?? ''),
    ),
};

const isKnown = (type: string) => Object.hasOwn(TRANSFORMS, type);

function renamed({ type, option }: Step, topic: string): string | null {
  if (type === 'RegexRouter') {
    const matcher = compile(option('regex') ?? '')?.matcher(topic);
    if (!matcher) return null;
    return matcher.matches() ? matcher.replaceFirst(option('replacement') ?? '', true) : topic;
  }
  const staysPut = (isKnown(type) && type !== 'TimestampRouter') || type === 'ExtractNewDocumentState';
  return staysPut && !option('route.by.field') ? topic : null;
}

export interface Followed {
  /** Null if it depends on the record, or on code that is not known. */
  topic: string | null;
  reshapes: Reshape[];
  /** The records are still known to be in Debezium's envelope. */
  isChange: boolean;
}

/** What the transforms do to one topic's records. */
export function follow(steps: Step[], given: string, isChange = false): Followed {
  const now: Followed = { topic: given, reshapes: [], isChange };
  for (const step of steps) {
    const applies = step.appliesTo(now.topic);
    if (applies === false) continue;
    const transform = isKnown(step.type) ? TRANSFORMS[step.type] : undefined;
    const reshapes: Reshape[] = transform?.(step, now.isChange) ?? [{ kind: 'unknown', name: step.type }];
    now.reshapes.push(...reshapes.map((each) => ({ ...each, conditional: !applies })));
    if (!transform || (step.side === 'value' && /^(Extract|Hoist|Flatten)/.test(step.type)))
      now.isChange = false;
    const next = now.topic === null ? null : renamed(step, now.topic);
    now.topic = applies || next === now.topic ? next : null;
  }
  return now;
}

export const route = (steps: Step[], topic: string): string | null => follow(steps, topic).topic;
