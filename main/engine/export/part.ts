import type { Problem } from '../../../shared/problem.ts';

/** The next piece of an export. Each line has its ending. */
export interface Part {
  heading?: string;
  lines: string[];
  fraction: number | null;
  masked: string[];
  problems: Problem[];
}
