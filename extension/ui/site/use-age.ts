import { useEffect, useMemo, useState } from 'preact/hooks';
import type { SiteCard } from '../../../protocol/views.ts';

/** The card's waits are counted from the moment it came. */
export function useAge(card: SiteCard): number {
  const cameAt = useMemo(() => performance.now(), [card]);
  const [now, setNow] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setNow(performance.now()), 1000);
    return () => clearInterval(timer);
  }, [card]);
  return Math.max(0, now - cameAt);
}
