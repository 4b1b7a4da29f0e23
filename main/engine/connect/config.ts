export type Config = Record<string, string | undefined>;

export const listOf = (text: string | undefined): string[] =>
  text
    ?.split(',')
    .map((each) => each.trim())
    .filter(Boolean) ?? [];

export const classOf = (config: Config): string => config['connector.class'] ?? '';

/** The first of these settings that has a value. */
export const first = (config: Config, ...keys: string[]): string | undefined =>
  keys.map((key) => config[key]?.trim()).find(Boolean);

export const isOn = (config: Config, key: string): boolean => first(config, key)?.toLowerCase() === 'true';

export const isDebezium = (config: Config): boolean =>
  /^io\.debezium\.connector\.(?!jdbc)/.test(classOf(config));

/** JsonConverter puts a value under `payload`, beside its schema, unless it is told not to. The worker's own is not known. */
export const hasSchemaEnvelope = (config: Config, side: 'key' | 'value' = 'value'): boolean =>
  /(^|\.)JsonConverter$/.test(first(config, `${side}.converter`) ?? '') &&
  first(config, `${side}.converter.schemas.enable`)?.toLowerCase() !== 'false' &&
  !first(config, `${side}.converter.schema.content`);
