/** A type of any schema language, opened only as far as it is walked, since types may contain themselves. */
export interface Shape {
  type: string;
  nullable?: boolean;
  /** Tags on the type, which hold for every field of that type. */
  tags?: string[];
  /** The same object each time that a type is met. */
  identity?: object;
  members?: () => Member[];
  /** The elements of a list, or the values of a map. */
  each?: () => Shape;
  /** The branches of a union. */
  options?: Shape[];
}

export interface Member {
  name: string;
  shape: Shape;
  /** The full name of the record or message that declares it. */
  owner?: string;
  optional?: boolean;
  default?: unknown;
  doc?: unknown;
  tags: string[];
}

export type Json = Record<string, unknown>;

export const stringsIn = (value: unknown): string[] =>
  [value].flat().filter((each) => typeof each === 'string');

export function unionOf(branches: Shape[]): Shape {
  const options = branches.filter(({ type }) => type !== 'null');
  return {
    type: [...new Set(options.map(({ type }) => type))].join(' | ') || 'null',
    nullable: options.length < branches.length || options.some(({ nullable }) => nullable),
    options,
  };
}
