import { useEffect, useRef } from 'preact/hooks';

/** Single keys, which do nothing while the human types. Holding one down repeats nothing. */
export function useKeys(actions: Record<string, (() => void) | false | undefined>): void {
  const latest = useRef(actions);
  latest.current = actions;
  useEffect(() => {
    const hear = (event: KeyboardEvent): void => {
      const isTyping =
        event.target instanceof Element && event.target.closest('input, textarea, select, dialog');
      const action = latest.current[event.key.toLowerCase()];
      if (!action || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      action();
    };
    document.addEventListener('keydown', hear);
    return () => document.removeEventListener('keydown', hear);
  }, []);
}
