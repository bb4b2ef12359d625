import type { VNode } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { useHost } from '../base/hooks.ts';
import { FailureNotice, Loading } from '../base/notice.tsx';
import { ArchiveRow } from './archive-row.tsx';
import type { TypedLimits } from './archive-row.tsx';
import { TextField } from './fields.tsx';
import { t } from './texts.ts';

export function Archives(): VNode {
  const [query, setQuery] = useState('');
  const { value, failure, reload } = useHost('options.archives', { query: query.slice(0, 300) }, ['ledger']);
  // The last list stays while the next is on its way, so that the page does not jump with every letter.
  const last = useRef(value);
  const found = (last.current = value ?? last.current);
  const [unsaved] = useState(() => new Map<string, TypedLimits>());
  const searching = query.trim() !== '';
  return (
    <>
      <TextField
        name="archive"
        label={t('archives.find')}
        placeholder={t('archives.find.example')}
        value={query}
        onInput={setQuery}
      />
      <FailureNotice failure={failure} />
      {!found && !failure && <Loading />}
      {found && found.archives.length > 0 && (
        <ul class="divided">
          {found.archives.map((archive) => (
            <ArchiveRow key={archive.host} archive={archive} onChange={reload} unsaved={unsaved} />
          ))}
        </ul>
      )}
      <p class="muted" role="status">
        {found?.archives.length === 0 && t(searching ? 'archives.notFound' : 'archives.none')}
        {found && found.more > 0 && t('archives.more', { count: found.more })}
      </p>
    </>
  );
}
