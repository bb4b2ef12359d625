import aiAgents from '../../assets/ai-agents.json';
import { readRobots } from '../../policy/robots.ts';
import type { Robots } from '../../policy/robots.ts';

/** What a robots.txt asks of us, given the shipped names of AI agents. */
export function robotsOf(bytes: Uint8Array): Robots {
  return readRobots(bytes, aiAgents.names);
}
