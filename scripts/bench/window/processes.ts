// What an Electron app and all its processes use, from Linux's /proc.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { sumOf } from '../../../shared/lists.ts';

/** USER_HZ, which is 100 on every Linux. */
const MS_PER_TICK = 10;

/** By command line, or by the name of a thread: a process that a zygote forked keeps the zygote's. */
const ROLES = {
  engine: /node\.mojom\.NodeService/,
  page: /--type=[^]*^Compositor$/m,
  graphics: /^VizCompositor/m,
  helpers: /--type=/,
};

export interface Usage {
  role: string;
  cpuMs: number;
  /** The proportional set size: a page that processes share is divided among them. */
  pssMb: number;
  /** Without the pages of files, such as Electron's own code, which the kernel can drop. */
  ownMb: number;
}

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    // It has just ended.
    return '';
  }
}

const threadsOf = (pid: number) => (existsSync(`/proc/${pid}`) ? readdirSync(`/proc/${pid}/task`) : []);

/** The fields after the name, which may hold spaces. */
const statOf = (pid: number) =>
  read(pid, 'stat')
    .replace(/^.*\) /s, '')
    .split(' ')
    .map(Number);

function usageOfOne(pid: number): Usage {
  const marks = `${read(pid, 'cmdline')}\n${threadsOf(pid)
    .map((id) => read(pid, `task/${id}/comm`))
    .join('')}`;
  const [memory, stat] = [read(pid, 'smaps_rollup'), statOf(pid)];
  const mb = (name: string) => Number(new RegExp(`^${name}: +(\\d+)`, 'm').exec(memory)?.[1] ?? 0) / 1024;
  return {
    role: Object.entries(ROLES).find(([, mark]) => mark.test(marks))?.[0] ?? 'main',
    cpuMs: ((stat[11] ?? 0) + (stat[12] ?? 0)) * MS_PER_TICK,
    pssMb: mb('Pss'),
    ownMb: mb('Pss') - mb('Pss_File'),
  };
}

export function usageOf(mainPid: number): Usage[] {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  const children = Map.groupBy(pids, (pid) => statOf(pid)[1]);
  const family = (pid: number): number[] => [pid, ...(children.get(pid) ?? []).flatMap(family)];
  return family(mainPid).map(usageOfOne);
}

const ALL_ROLES = ['main', ...Object.keys(ROLES)];

/** Over the processes of one role, or over all. */
export const total = (usage: Usage[], figure: Exclude<keyof Usage, 'role'>, role?: string): number =>
  sumOf(usage, (each) => (!role || each.role === role ? each[figure] : 0));

/** A figure for all the processes, and then for each role that has any. */
export function byRole(figureOf: (role?: string) => number, digits: number, unit: string): string {
  const shares = ALL_ROLES.filter((role) => figureOf(role) !== 0).map(
    (role) => `${role} ${figureOf(role).toFixed(digits)}`,
  );
  return `${figureOf().toFixed(digits)}${unit}${shares.length > 0 ? ` (${shares.join(', ')})` : ''}`;
}
