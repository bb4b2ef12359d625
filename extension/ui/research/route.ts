import { useEffect, useState } from 'preact/hooks';

export const SCREENS = ['review', 'books', 'tasks', 'search', 'export'] as const;
type Screen = (typeof SCREENS)[number] | 'find' | 'add' | 'edit' | 'import' | 'start';

/** The place on the page is kept in its address, so that Back and a restored tab lead there. */
export const hrefOf = (screen: Screen, ...parts: string[]): string =>
  `#${[screen, ...parts].map(encodeURIComponent).join('/')}`;

export function goTo(screen: Screen, ...parts: string[]): void {
  location.hash = hrefOf(screen, ...parts);
}

export function useRoute(): string[] {
  const [hash, setHash] = useState(location.hash);
  useEffect(() => {
    const follow = (): void => setHash(location.hash);
    follow();
    window.addEventListener('hashchange', follow);
    return () => window.removeEventListener('hashchange', follow);
  }, []);
  return hash.slice(1).split('/').map(decodeURIComponent);
}
