import type { ActionName, SettingsOf } from '../../../../shared/policies/actions.ts';
import type { PolicyAction } from '../action.ts';
import { archiveAction } from './archive.ts';
import { qualityAction } from './check-quality.ts';
import { accessAction } from './grant-access.ts';
import { pseudonymiseAction } from './pseudonymise.ts';

const ACTIONS: { [Name in ActionName]: PolicyAction<SettingsOf<Name>> } = {
  'grant-access': accessAction,
  'check-quality': qualityAction,
  pseudonymise: pseudonymiseAction,
  archive: archiveAction,
};

export const actionOf = (name: ActionName): PolicyAction<unknown> => ACTIONS[name];
