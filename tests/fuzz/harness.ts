import * as fc from 'fast-check';
import { createContext, runInContext } from 'node:vm';
import { expect } from 'vitest';
import { toProblem } from '../../shared/problem.ts';
import { bytesOf, longInputs, shortInputs, type Sample } from './mutations.ts';

export interface Parser {
  /** Each must be accepted, or the mutations would prove little. */
  samples: Sample[];
  /** Returns, or throws a `ProblemError`. */
  parse: (input: Buffer) => unknown;
}

export const RUNS = Number(process.env.HEADWATER_FUZZ_RUNS ?? 100);
export const SEED = Number(process.env.HEADWATER_FUZZ_SEED ?? 9);
const RUNS_FOR_EACH_LONG_ONE = 15;

/** Far above what any input here needs. It is time on a core, which a busy machine does not add to. */
export const HANG_CPU_MS = 5000;
const HUGE_KIB = 512 * 1024;
const INTERRUPT_AFTER_MS = 40_000;

/** The runtime's own words, which a `catch` may have wrapped. */
const ACCIDENT =
  /Cannot (read|set) propert|Cannot (convert|destructure)|is not (a function|iterable)|Maximum call stack|Invalid (string length|array length|time value)|outside buffer bounds|" is out of range|URI malformed|circular structure/;

export const ofText =
  <Result>(parse: (text: string) => Result) =>
  (input: Buffer) =>
    parse(input.toString());

// A test's own timeout cannot end a loop that never yields.
const interruptible = createContext({});

async function refusalOf(parse: Parser['parse'], input: Buffer) {
  try {
    interruptible.run = () => parse(input);
    await runInContext('run()', interruptible, { timeout: INTERRUPT_AFTER_MS });
    return null;
  } catch (error) {
    return {
      ...toProblem(error),
      where: (error as Error).stack?.split('\n').find((line) => /at .*\/(main|shared)\//.test(line)),
    };
  }
}

export async function faultOf(parse: Parser['parse'], input: Buffer): Promise<string | null> {
  const before = process.resourceUsage();
  const refusal = await refusalOf(parse, input);
  const after = process.resourceUsage();
  if (after.userCPUTime - before.userCPUTime > HANG_CPU_MS * 1000) return 'It hangs.';
  if (after.maxRSS - before.maxRSS > HUGE_KIB) return 'It takes a huge amount of memory.';
  const isClear =
    !refusal || (refusal.code !== 'internal' && refusal.remedy && !ACCIDENT.test(refusal.message));
  return isClear ? null : `${refusal.message.slice(0, 150)} ${refusal.where?.trim() ?? ''}`;
}

export const described = (input: Buffer) =>
  JSON.stringify(
    input
      .toString('latin1')
      .replace(/(.{1,24}?)\1{40,}/gs, '⟨$1⟩…')
      .slice(0, 2000),
  );

export const inputsFrom = async (samples: Sample[]): Promise<Buffer[]> => [
  ...(await fc.sample(shortInputs(samples), { seed: SEED, numRuns: RUNS })),
  ...(await fc.sample(longInputs(samples), {
    seed: SEED,
    numRuns: Math.ceil(RUNS / RUNS_FOR_EACH_LONG_ONE),
  })),
];

/** On changed samples and on arbitrary input, the parser returns or refuses clearly, in little time and memory. */
export async function fuzz({ samples, parse }: Parser): Promise<void> {
  for (const sample of samples) {
    const refusal = await refusalOf(parse, bytesOf(sample));
    expect(refusal, `A sample is refused: ${refusal?.message}`).toBeNull();
  }
  const faults = new Map<string, string>();
  for (const input of await inputsFrom(samples)) {
    const fault = await faultOf(parse, input);
    if (fault && !faults.has(fault)) faults.set(fault, described(input));
  }
  expect(faults.size, [...faults].flat().join('\n')).toBe(0);
}

/** A deep run takes as long as it needs. */
export const FUZZ_TIMEOUT_MS = Math.max(60_000, RUNS * 1000);
