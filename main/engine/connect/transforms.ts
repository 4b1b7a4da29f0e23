import { compile } from '../evidence/java-regex.ts';

export type Config = Record<string, string | undefined>;

export const listOf = (text: string | undefined): string[] =>
  text
    ?.split(',')
    .map((each) => each.trim())
    .filter(Boolean) ?? [];

interface Step {
  /** The class without its package, as in `MaskField`. */
  type: string;
  side: 'key' | 'value';
  isConditional: boolean;
  option(name: string): string | undefined;
}

export const stepsOf = (config: Config): Step[] =>
  listOf(config.transforms).map((alias) => {
    const option = (name: string) => config[`transforms.${alias}.${name}`];
    const [type = '', side] = (option('type') ?? '').trim().replace(/^.*\./, '').split('$');
    return {
      type,
      side: side === 'Key' ? 'key' : 'value',
      isConditional: Boolean(option('predicate')),
      option,
    };
  });

/** These keep a field's name and place. */
const KEEP_FIELDS =
  /^(Cast|InsertField|InsertHeader|DropHeaders|SetSchemaMetadata|TimestampConverter|Filter|ValueToKey|HeaderFrom|RegexRouter|TimestampRouter)$/;
const KEEP_TOPIC =
  /^(ReplaceField|MaskField|Flatten|HoistField|ExtractField|ExtractNewRecordState|ExtractNewDocumentState)$/;

/** Where the transforms send a topic's records. Null if that depends on the record, or on code that is not known. */
export function route(steps: Step[], topic: string): string | null {
  let name = topic;
  for (const { type, isConditional, option } of steps) {
    if (type === 'RegexRouter') {
      const matcher = compile(option('regex') ?? '')?.matcher(name);
      if (!matcher) return null;
      if (!matcher.matches()) continue;
      if (isConditional) return null;
      name = matcher.replaceFirst(option('replacement') ?? '', true);
    } else if (type === 'TimestampRouter' || !(KEEP_FIELDS.test(type) || KEEP_TOPIC.test(type))) return null;
  }
  return name;
}

export interface FieldLink {
  side: Step['side'];
  from: string;
  to: string;
  masked: boolean;
  /** A predicate decides for each record. */
  conditional: boolean;
}

/** The fields that the transforms rename or mask. After a transform that reshapes the record, nothing is known. */
export function fieldLinks(steps: Step[], isEnveloped: boolean): FieldLink[] {
  // Debezium's columns are inside an envelope, out of a transform's reach, until that is unwrapped.
  const unwrap = isEnveloped ? steps.findIndex(({ type }) => type.startsWith('ExtractNew')) : -1;
  if (isEnveloped && unwrap < 0) return [];
  return (['value', 'key'] as const).flatMap((side) => {
    let links: FieldLink[] = [];
    const gone = new Set<string>();
    function touch(name: string, conditional: boolean): FieldLink | undefined {
      if (!gone.has(name) && !links.some(({ to }) => to === name))
        links.push({ side, from: name, to: name, masked: false, conditional });
      const link = links.find(({ to }) => to === name);
      if (link) link.conditional ||= conditional;
      return link;
    }
    const filters: ((original: string) => boolean)[] = [];
    for (const { type, isConditional, option, ...step } of steps.slice(unwrap + 1)) {
      if (type === 'InsertField' && step.side === side)
        for (const added of ['static', 'topic', 'partition', 'offset', 'timestamp'])
          gone.add(option(`${added}.field`)?.replace(/[!?]$/, '') ?? '');
      if (step.side !== side || KEEP_FIELDS.test(type)) continue;
      if (type === 'MaskField') {
        for (const link of listOf(option('fields')).flatMap((name) => touch(name, isConditional) ?? []))
          link.masked = true;
      } else if (type === 'ReplaceField') {
        const [exclude, include] = [
          listOf(option('exclude') ?? option('blacklist')),
          listOf(option('include') ?? option('whitelist')),
        ];
        const now = new Map(links.map(({ from, to }) => [from, to]));
        const passes = (name: string) =>
          !exclude.includes(name) && (include.length === 0 || include.includes(name));
        if (!isConditional) filters.push((original) => passes(now.get(original) ?? original));
        const renames = listOf(option('renames')).map((pair) => pair.split(':').map((each) => each.trim()));
        // All at once, so that two fields may swap names.
        for (const [link, from = '', to = ''] of renames.map(
          ([old = '', next]) => [touch(old, isConditional), old, next] as const,
        )) {
          if (link && to) link.to = to;
          gone.add(from);
        }
      } else return [];
    }
    links = links.filter(({ from }) => filters.every((passes) => passes(from)));
    return links;
  });
}
