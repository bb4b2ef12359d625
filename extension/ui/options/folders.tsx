import type { VNode } from 'preact';
import { FOLDER_MODES } from '../../../protocol/web-settings.ts';
import type { WebFolder } from '../../../protocol/web-settings.ts';
import { Icon } from '../base/icon.tsx';
import { Select, TextField } from './fields.tsx';
import { t } from './texts.ts';

export function Folders({
  folders,
  onChange,
}: {
  folders: WebFolder[];
  onChange: (folders: WebFolder[]) => void;
}): VNode {
  return (
    <details class="folders">
      <summary>
        {t('folders.title')}
        {folders.length > 0 && ` (${folders.length})`}
      </summary>
      <div class="stack">
        <small>{t('folders.hint')}</small>
        {folders.map((folder, index) => (
          <div key={index} class="folder">
            <TextField
              name="folder"
              label={t('folders.path')}
              value={folder.path}
              onInput={(path) => onChange(folders.with(index, { ...folder, path }))}
            />
            <Select
              name="mode"
              label={t('folders.mode')}
              value={folder.mode}
              options={FOLDER_MODES.map((mode) => [mode, t(`folders.${mode}`)])}
              onChange={(mode) => onChange(folders.with(index, { ...folder, mode }))}
            />
            <button type="button" class="quiet danger" onClick={() => onChange(folders.toSpliced(index, 1))}>
              {t('folders.drop')}
              <span class="unseen">{folder.path}</span>
            </button>
          </div>
        ))}
        <div>
          <button
            type="button"
            class="small"
            onClick={() => onChange([...folders, { path: '', mode: 'write' }])}
          >
            <Icon name="plus" />
            {t('folders.add')}
          </button>
        </div>
      </div>
    </details>
  );
}
