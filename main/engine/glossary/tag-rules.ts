import { isSensitiveTag } from '../../../shared/sensitive.ts';
import type { Store } from '../store/store.ts';

export interface TagRules {
  isSensitive(tag: string): boolean;
  /** Whether it follows the data downstream. */
  spreads(tag: string): boolean;
}

export function loadTagRules(store: Store, workspace: number | null): TagRules {
  void [store, workspace];
  return { isSensitive: isSensitiveTag, spreads: isSensitiveTag };
}
