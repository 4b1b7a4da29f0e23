import {
  AppWindow,
  BookA,
  Database,
  Scale,
  Table2,
  Tag,
  TextSearch,
  Archive,
  Box,
  Boxes,
  Braces,
  Contact,
  FileCode2,
  KeyRound,
  Layers,
  Send,
  Users,
  type LucideIcon,
} from 'lucide-react';
import type { Entity } from '../../shared/contract/common.ts';
import { nounInStore } from '../../shared/store-ids.ts';

const ICONS = new Map<string, LucideIcon>([
  ['topic', Layers],
  ['group', Users],
  ['principal', KeyRound],
  ['app', AppWindow],
  ['team', Contact],
  ['producer', Send],
  ['bundle', Boxes],
  ['field', Braces],
  ['subject', FileCode2],
  ['term', BookA],
  ['tag', Tag],
  ['policy', Scale],
  ['store', Database],
  ['postgres', Table2],
  ['elasticsearch', TextSearch],
  ['s3', Archive],
]);

export const iconOf = (kind: string): LucideIcon => ICONS.get(kind) ?? Box;

/** A store's id has the same kind as its tables'. */
export const iconOfEntity = ({ id, kind }: Pick<Entity, 'id' | 'kind'>): LucideIcon =>
  iconOf(nounInStore(id) === 'store' ? 'store' : kind);

export const labelOf = (kind: string): string => kind.charAt(0).toUpperCase() + kind.slice(1);

/** Kafka's constants, such as DESCRIBE_CONFIGS, in words. */
export const inWords = (constant: string): string => labelOf(constant.toLowerCase().replaceAll('_', ' '));
