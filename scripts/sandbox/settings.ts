// What a sandbox remembers in its folder.
import { createHmac } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { LOOPBACK } from '../kafka/ports.ts';
import { SetupError } from '../setup/error.ts';

export const SETTINGS_FILE = 'sandbox.json';
const PROGRESS_FILE = 'shop.json';

/** The servers that a sandbox can run beside Kafka. */
export const EXTRAS = ['postgres', 'opensearch', 'connect', 's3'] as const;
export type Extra = (typeof EXTRAS)[number];

const Port = z.int().min(1).max(65_535);
const Settings = z.object({
  port: Port,
  secret: z.string().min(1),
  /** The port of each one that is wanted. */
  extras: z.partialRecord(z.enum(EXTRAS), Port).optional(),
});
export type Settings = z.infer<typeof Settings>;

const Progress = z.object({
  pid: z.int(),
  phase: z.enum(['provisioning', 'history', 'joining', 'open']),
  /** The topics hold records up to about this time. */
  activeAtMs: z.number(),
});
type Progress = z.infer<typeof Progress>;
export type Phase = Progress['phase'];

function readJson<T>(file: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch {
    return undefined;
  }
}

function writeJson(file: string, value: object) {
  writeFileSync(`${file}.new`, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
  renameSync(`${file}.new`, file);
}

export const hasSettings = (dir: string) => existsSync(join(dir, SETTINGS_FILE));
export const readSettings = (dir: string) => readJson(join(dir, SETTINGS_FILE), Settings);
export const writeSettings = (dir: string, settings: Settings) =>
  writeJson(join(dir, SETTINGS_FILE), settings);

export function requireSettings(dir: string): Settings {
  const settings = readSettings(dir);
  if (settings) return settings;
  throw new SetupError(
    `${join(dir, SETTINGS_FILE)} is damaged, or is not a sandbox's.`,
    'Choose another folder with --dir, or run `down` and delete this one to start afresh.',
  );
}

export const readProgress = (dir: string) => readJson(join(dir, PROGRESS_FILE), Progress);
export const writeProgress = (dir: string, progress: Progress) =>
  writeJson(join(dir, PROGRESS_FILE), progress);

export const extrasOf = (settings: Settings | undefined) =>
  EXTRAS.filter((extra) => settings?.extras?.[extra]);

export const bootstrapOf = ({ port }: Settings) => `${LOOPBACK}:${port}`;

/** Passwords derive from the sandbox's one random secret, so a new application needs no new state. */
export const loginOf = ({ secret }: Settings, username: string) => ({
  username,
  password: createHmac('sha256', secret).update(username).digest('hex').slice(0, 24),
});
