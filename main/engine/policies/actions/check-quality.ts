import type { QualitySettings } from '../../../../shared/policies/check-quality.ts';
import type { PolicyAction } from '../action.ts';

export const qualityAction: PolicyAction<QualitySettings> = {
  plan: () => ({}),
};
