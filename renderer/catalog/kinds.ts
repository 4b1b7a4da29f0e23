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

export const labelOf = (kind: string): string => kind.charAt(0).toUpperCase() + kind.slice(1);

/** Kafka's constants, such as DESCRIBE_CONFIGS, in words. */
export const inWords = (constant: string): string => labelOf(constant.toLowerCase().replaceAll('_', ' '));
