/** Runs at once, and then at most once a pause. A call during the pause runs at its end. */
export function throttled(run: () => void, pauseMs: number, closing: AbortSignal): () => void {
  let isPausing = false;
  let isOwed = false;
  return function call() {
    isOwed = isPausing;
    if (isOwed || closing.aborted) return;
    isPausing = true;
    setTimeout(() => {
      isPausing = false;
      if (isOwed) call();
    }, pauseMs).unref();
    run();
  };
}
