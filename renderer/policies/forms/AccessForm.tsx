import type { AccessSettings } from '../../../shared/policies/grant-access.ts';
import type { ActionForm } from './action-form.ts';

export const AccessForm: ActionForm<AccessSettings> = () => null;
