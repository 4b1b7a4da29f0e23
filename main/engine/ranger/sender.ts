import { fail } from '../../../shared/problem.ts';
import type { RangerDestination } from '../../../shared/service/destinations/ranger.ts';
import type { SenderKind } from '../destinations/sender.ts';

export const rangerSender: SenderKind<RangerDestination> = () =>
  fail('unsupported', 'This version cannot send to Ranger.', 'Remove the destination from the config.');
