import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Query } from '../base/hooks.ts';
import { Icon } from '../base/icon.tsx';
import { Loading } from '../base/notice.tsx';
import { t } from './texts.ts';

/** A scan to check a number by. A click shows it large enough to read. */
export function Picture({
  query: { value, failure },
  alt,
}: {
  query: Query<string | null>;
  alt: string;
}): VNode {
  const [large, setLarge] = useState(false);
  if (value === undefined && !failure)
    return (
      <div class="picture">
        <Loading />
      </div>
    );
  if (!value)
    return (
      <p class="with-icon muted">
        <Icon name="image" />
        {t('picture.none')}
      </p>
    );
  return (
    <div class={large ? 'picture large' : 'picture'}>
      <button
        type="button"
        title={t('picture.enlarge')}
        aria-pressed={large}
        onClick={() => setLarge(!large)}
      >
        <img src={`data:image/jpeg;base64,${value}`} alt={alt} />
      </button>
    </div>
  );
}
