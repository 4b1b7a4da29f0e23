import { create } from 'zustand';
import type { ChargedBy } from '../../shared/contract/reports.ts';
import { useQuery } from '../api/use-query.ts';
import { Select } from '../ui/inputs.tsx';

/** Kept here, so that they are still set on the way back from a link. Empty text is "all". */
export const useChoices = create(() => ({ tag: '', team: '', by: 'team' as ChargedBy, period: '30' }));

interface VocabularyProps {
  of: 'tags' | 'owner';
  label: string;
  /** Offered before the values in use. */
  first: { value: string; label: string }[];
  value: string;
  onChange: (value: string) => void;
}

export function VocabularySelect({ of, first, ...props }: VocabularyProps) {
  const { data } = useQuery('catalog.vocabulary', {});
  const values = new Set([...(data?.[of].map(({ value }) => value) ?? []), props.value]);
  for (const { value } of first) values.delete(value);
  const options = [...values]
    .sort()
    .map((value) => ({ value, label: of === 'tags' ? `Tagged ${value}` : value }));
  return <Select {...props} options={[...first, ...options]} />;
}
