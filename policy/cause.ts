/**
 * Why a request of the agent's tabs is made: it is the `open` of a page, the `page` asks by itself, or
 * it follows from a `click` or key, from the agent's `script`, or from a `save` of ours.
 */
export const TAB_CAUSES = ['open', 'page', 'click', 'script', 'save'] as const;
export type TabCause = (typeof TAB_CAUSES)[number];
