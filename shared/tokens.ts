import { ROLES, type Role } from './contract/tokens.ts';
import { encodeName } from './ids.ts';

export const tokenSource = (name: string): string => `headwater://token/${encodeName(name)}`;

export const mayActAs = (held: Role, needed: Role): boolean => ROLES.indexOf(held) >= ROLES.indexOf(needed);

export const ROLE_HELP: Record<Role, string> = {
  viewer: 'Searches, and reads entities, history and lineage',
  editor: 'Reads and writes metadata, registers applications and sends lineage',
  admin: "Does what an editor does, and manages the workspace's tokens and destinations",
};
