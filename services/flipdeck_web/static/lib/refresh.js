// Keeps a list current by asking for it again.
import { useEffect } from "preact/hooks";

const REFRESH_MILLISECONDS = 4000;

/**
 * Reloads a while after each answer, so that a slow answer is never overtaken. A hidden tab waits until it is seen.
 * @param {{data?: unknown, error?: Error, reload: () => void}} loaded What `useLoad` or `usePages` gave.
 */
export function useRefresh({ data, error, reload }) {
  useEffect(() => {
    // After a failure, `Problem` does the asking.
    if (!data || error) return;
    const refresh = () => document.hidden || reload();
    const timer = setTimeout(refresh, REFRESH_MILLISECONDS);
    document.addEventListener("visibilitychange", refresh);
    return () => {
      clearTimeout(timer);
      document.removeEventListener("visibilitychange", refresh);
    };
  }, [data, error]);
}
