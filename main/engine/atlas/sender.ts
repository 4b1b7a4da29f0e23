import { fail } from '../../../shared/problem.ts';
import type { AtlasDestination } from '../../../shared/service/destinations/atlas.ts';
import type { SenderKind } from '../destinations/sender.ts';

export const atlasSender: SenderKind<AtlasDestination> = () =>
  fail('unsupported', 'This version cannot send to Atlas.', 'Remove the destination from the config.');
