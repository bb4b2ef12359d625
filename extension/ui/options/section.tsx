import type { ComponentChildren, VNode } from 'preact';

export function Section(props: {
  id: string;
  title: string;
  lead: string;
  children: ComponentChildren;
}): VNode {
  return (
    <section id={props.id} class="card stack" aria-labelledby={`${props.id}-title`}>
      <div class="stack tight">
        <h2 id={`${props.id}-title`}>{props.title}</h2>
        <p class="muted">{props.lead}</p>
      </div>
      {props.children}
    </section>
  );
}
