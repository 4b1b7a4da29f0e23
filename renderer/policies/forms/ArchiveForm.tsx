import type { ArchiveSettings } from '../../../shared/policies/archive.ts';
import type { ActionForm } from './action-form.ts';

export const ArchiveForm: ActionForm<ArchiveSettings> = () => null;
