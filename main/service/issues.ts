import type { z } from 'zod';

/** Of a union's branches, the one that got furthest is the one that was meant. */
export function firstIssue(issues: z.core.$ZodIssue[]): { path: PropertyKey[]; message: string } {
  const [issue] = issues;
  if (!issue) return { path: [], message: 'Invalid input' };
  if (issue.code === 'unrecognized_keys')
    return { path: [...issue.path, ...issue.keys.slice(0, 1)], message: 'This key is not known' };
  if (issue.code !== 'invalid_union' || issue.message !== 'Invalid input') return issue;
  const [deepest] = issue.errors.map(firstIssue).toSorted((a, b) => b.path.length - a.path.length);
  return deepest ? { path: [...issue.path, ...deepest.path], message: deepest.message } : issue;
}
