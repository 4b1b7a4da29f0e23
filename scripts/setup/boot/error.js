/** Something the machine lacks and set-up could not supply. */
export class SetupError extends Error {
  /**
   * @param {string} message what is wrong
   * @param {string} remedy what the user can do about it
   */
  constructor(message, remedy) {
    super(message);
    this.name = 'SetupError';
    this.remedy = remedy;
  }
}

/** A signal ended a step. Unlike a failure, it must not lead to a fallback or to the next step. */
export class Interrupted extends Error {
  /** @param {NodeJS.Signals} signal */
  constructor(signal) {
    super(`Stopped by ${signal}.`);
    this.name = 'Interrupted';
    this.signal = signal;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** @param {unknown} error */
export const codeOf = (error) => /** @type {NodeJS.ErrnoException | undefined} */ (error)?.code;

/**
 * Progress goes to standard error, because standard output belongs to the task.
 * @param {string} text
 */
export const say = (text) => void process.stderr.write(`${text}\n`);

/**
 * Tries each source in turn. If all fail, the error lists why each did.
 * @template T
 * @param {string} what
 * @param {Record<string, () => Promise<T>>} sources by name, the usual one first
 * @param {string} remedy
 * @returns {Promise<T>}
 */
export async function firstThatWorks(what, sources, remedy) {
  const failures = [];
  for (const [name, install] of Object.entries(sources)) {
    say(`Getting ${what} from ${name}…`);
    try {
      return await install();
    } catch (error) {
      if (error instanceof Interrupted) throw error;
      say(`  ${messageOf(error).split('\n')[0]}`);
      failures.push(`  ${name}: ${messageOf(error).replaceAll('\n', '\n    ')}`);
    }
  }
  throw new SetupError(`Cannot install ${what}.\n${failures.join('\n')}`, remedy);
}

/** @param {() => Promise<void>} work the whole of a process's work */
export async function reportingFailure(work) {
  try {
    await work();
  } catch (error) {
    if (error instanceof SetupError) say(`\n${error.message}\n\n${error.remedy}`);
    else if (error instanceof Interrupted) process.kill(process.pid, error.signal);
    else throw error;
    process.exitCode = 1;
  }
}
