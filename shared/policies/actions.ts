import { archiveSpec } from './archive.ts';
import { qualitySpec } from './check-quality.ts';
import { accessSpec } from './grant-access.ts';
import { pseudonymiseSpec } from './pseudonymise.ts';
import type { ActionSpec } from './spec.ts';

const SPECS = {
  'grant-access': accessSpec,
  'check-quality': qualitySpec,
  pseudonymise: pseudonymiseSpec,
  archive: archiveSpec,
};

export type ActionName = keyof typeof SPECS;
export type SettingsOf<Name extends ActionName> = (typeof SPECS)[Name]['initial'];

export const ACTION_NAMES = Object.keys(SPECS) as [ActionName, ...ActionName[]];

export const specOf = (action: ActionName): ActionSpec<unknown> => SPECS[action];
