import { create } from 'zustand';
import type { Encoding, TypedHeader } from '../../shared/contract/produce.ts';

/** One record as it stands in a form. */
export interface Typed {
  key: string | undefined;
  value: string;
  tombstone: boolean;
  headers: TypedHeader[];
  keyEncoding: Encoding;
  valueEncoding: Encoding;
  partition: number | undefined;
}

export const BLANK: Typed = {
  key: undefined,
  value: '',
  tombstone: false,
  headers: [],
  keyEncoding: {},
  valueEncoding: {},
  partition: undefined,
};

/** In memory only: it outlives a closed dialog, and never reaches the disk. */
const useKept = create<Record<string, Typed | undefined>>(() => ({}));

export function useTyped(...place: (string | number)[]) {
  const key = JSON.stringify(place);
  return [
    useKept((all) => all[key]),
    (typed: Typed | undefined) => useKept.setState({ [key]: typed }),
  ] as const;
}

export const toRequest = (cluster: string, topic: string, { value, tombstone, headers, ...rest }: Typed) => ({
  action: 'produce' as const,
  cluster,
  topic,
  input: { value: tombstone ? null : value },
  // A row that was added and left blank is no header.
  headers: headers.filter((header) => header.key !== '' || header.value !== ''),
  ...rest,
});
