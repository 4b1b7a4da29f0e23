import type { QualitySettings } from '../../../shared/policies/check-quality.ts';
import type { ActionForm } from './action-form.ts';

export const QualityForm: ActionForm<QualitySettings> = () => null;
