import type { PseudonymiseSettings } from '../../../shared/policies/pseudonymise.ts';
import type { ActionForm } from './action-form.ts';

export const PseudonymiseForm: ActionForm<PseudonymiseSettings> = () => null;
