import type { VNode } from 'preact';
import { useId, useState } from 'preact/hooks';
import adviceCatalogue from '../../../assets/locales/browser-advice.json';
import { CLAUDE_IN_CHROME_ID } from '../../../protocol/identity.ts';
import type { WaitingGroup } from '../../../protocol/waiting-methods.ts';
import { Copyable, ExternalLink } from '../base/controls.tsx';
import { Icon } from '../base/icon.tsx';
import { textsOf } from '../base/language.ts';
import { Notice } from '../base/notice.tsx';
import { TierChip } from '../base/tier-chip.tsx';
import { PermissionDialog } from './permission-dialog.tsx';
import { TaskCard } from './task-card.tsx';
import { t } from './texts.ts';

const adviceText = textsOf(adviceCatalogue);

function Advice({ group: { advice, permissionFor } }: { group: WaitingGroup }): VNode | null {
  const [asking, setAsking] = useState<string>();
  if (!advice && permissionFor.length === 0) return null;
  return (
    <Notice>
      <p>{advice ? adviceText(advice.state, { sites: advice.sites.join(', ') }) : t('permission.could')}</p>
      {advice?.state === 'other-agent' && <Copyable text="strom-guard agents use claude" />}
      {advice?.state === 'extension-missing' && (
        <p>
          <ExternalLink href={`https://chromewebstore.google.com/detail/${CLAUDE_IN_CHROME_ID}`}>
            {t('getExtension')}
          </ExternalLink>
        </p>
      )}
      {permissionFor.length > 0 && (
        <div class="row">
          {permissionFor.map((host) => (
            <button key={host} type="button" class="small" onClick={() => setAsking(host)}>
              <Icon name="key" />
              {permissionFor.length > 1 ? `${t('permission')} (${host})` : t('permission')}
            </button>
          ))}
        </div>
      )}
      {asking !== undefined && <PermissionDialog host={asking} onClose={() => setAsking(undefined)} />}
    </Notice>
  );
}

export function ArchiveGroup({ group, nameResearch }: { group: WaitingGroup; nameResearch: boolean }): VNode {
  const id = useId();
  return (
    <section class="archive stack" aria-labelledby={id}>
      <div class="stack tight">
        <h2 id={id}>{group.name ?? t('elsewhere')}</h2>
        <div class="row">
          {group.tier && <TierChip tier={group.tier} />}
          {group.missing > 0 && <span class="muted">{t('missingImages', { count: group.missing })}</span>}
          {group.url !== null && <ExternalLink href={group.url}>{t('archiveSite')}</ExternalLink>}
        </div>
      </div>
      <Advice group={group} />
      {group.tasks.map((task) => (
        <TaskCard key={`${task.research} ${task.task}`} task={task} nameResearch={nameResearch} />
      ))}
    </section>
  );
}
