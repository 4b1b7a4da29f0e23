import { randomUUID } from 'node:crypto';
import { fail } from '../../shared/problem.ts';

/** A file that the user chose, in a dialog or on the command line. */
export type ChosenFile = { access: 'read' | 'write'; path: string } | { access: 'read'; path: null };

/** Methods take a ticket where they would take a path. Only a host can issue one, so a page can name no file. */
export class Tickets {
  readonly #files = new Map<string, ChosenFile>();

  /** A null path is standard input. */
  issue(file: ChosenFile): string {
    const ticket = randomUUID();
    this.#files.set(ticket, file);
    return ticket;
  }

  /** A file may be read many times, since a preview can be repeated. */
  toRead(ticket: string): string | null {
    const file = this.#files.get(ticket);
    return file?.access === 'read' ? file.path : failOnTicket();
  }

  toWrite(ticket: string): string {
    const file = this.#files.get(ticket);
    if (file?.access !== 'write') failOnTicket();
    this.#files.delete(ticket);
    return file.path;
  }
}

function failOnTicket(): never {
  fail('no-file', 'That file was not chosen for this.', 'Choose the file again.');
}
