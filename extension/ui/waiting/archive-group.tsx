import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { WaitingGroup } from '../../../protocol/waiting-methods.ts';
import { ExternalLink } from '../base/controls.tsx';
import { TierChip } from '../base/tier-chip.tsx';
import { Advice } from './advice.tsx';
import { TaskCard } from './task-card.tsx';
import { t } from './texts.ts';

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
      <Advice advice={group.advice} permissionFor={group.permissionFor} />
      {group.tasks.map((task) => (
        <TaskCard key={`${task.research} ${task.task}`} task={task} nameResearch={nameResearch} />
      ))}
    </section>
  );
}
