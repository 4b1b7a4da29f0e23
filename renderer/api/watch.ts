import type { Api, Input, MethodName, Output } from '../../shared/contract/index.ts';
import type { Reply } from '../../shared/problem.ts';

export interface WatchOptions {
  /**
   * For a read whose cost grows with the whole cluster. The engine has one thread, so such reads go one at a time,
   * and the next is not sent if its screen has gone meanwhile.
   */
  costly?: boolean;
}

/** Whether the window is minimised or covered, as `document` tells it. */
interface Visibility extends EventTarget {
  readonly hidden: boolean;
}

export function createWatcher(api: Pick<Api, 'call' | 'subscribe'>, page: Visibility) {
  let costlyTurn: Promise<unknown> = Promise.resolve();

  /** Calls a method now and after every change in the engine, one call at a time. Returns how to stop. */
  return function watch<Name extends MethodName>(
    name: Name,
    input: Input<Name>,
    onReply: (reply: Reply<Output<Name>>) => void,
    { costly = false }: WatchOptions = {},
  ): () => void {
    let stopped = false;
    let running = false;
    let outdated = true;

    async function ask(): Promise<void> {
      if (stopped) return;
      outdated = false;
      const reply = await api.call(name, input);
      if (!stopped) onReply(reply);
    }

    async function load(): Promise<void> {
      running = true;
      // The wait lets a key or a click that is already on its way leave the screen first.
      await (costly ? (costlyTurn = costlyTurn.then(nextTask).then(ask)) : ask());
      running = false;
      catchUp();
    }

    /** A window that nobody sees asks when it is shown again. */
    function catchUp(): void {
      if (outdated && !running && !stopped && !page.hidden) void load();
    }

    const unsubscribe = api.subscribe(({ type }) => {
      outdated ||= type === 'changed';
      catchUp();
    });
    page.addEventListener('visibilitychange', catchUp);
    void load();
    return () => {
      stopped = true;
      unsubscribe();
      page.removeEventListener('visibilitychange', catchUp);
    };
  };
}

const nextTask = () => new Promise((resolve) => setTimeout(resolve));
