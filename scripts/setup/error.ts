import { SetupError } from './boot/error.js';

export { SetupError };

/** No JDK is installed and none could be fetched, so no broker can run. */
export class JavaMissingError extends SetupError {
  override name = 'JavaMissingError';
}
