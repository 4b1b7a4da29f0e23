/** A failure as data, so that it crosses processes whole and always comes with a cure. */
export interface Problem {
  code: string;
  message: string;
  remedy: string;
  /** The same call may succeed later with nothing changed. */
  retriable: boolean;
  /** The field of the input that is at fault, as in `events.3.subject`. */
  path?: string;
  /** The part of a typed text, such as SQL, that is at fault. */
  place?: { text: string; start: number; end: number };
}
