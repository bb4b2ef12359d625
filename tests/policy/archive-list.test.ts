import { existsSync, readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import aiAgents from '../../assets/ai-agents.json';
import list from '../../assets/archives.json';
import { archiveListSchema, type ArchiveEntry } from '../../policy/archive-entry.ts';

const SHARED = new URL('../../../shared/', import.meta.url);

const { entries } = archiveListSchema.parse(list);
const byHost = new Map(entries.map((entry) => [entry.host, entry]));

/** The source lists their image servers, but does not tie them to these archives. */
const TIED_HERE = ['data.matricula-online.eu', 'aron.vychodoceskearchivy.cz'];

function readShared(path: string): string {
  return readFileSync(new URL(path, SHARED), 'utf8');
}

function asSourceFacts(entry: ArchiveEntry): Record<string, unknown> {
  return {
    host: entry.host,
    name: entry.name,
    level: entry.tier,
    browserOnly: entry.browserOnly,
    pace: entry.pace && { minIntervalMs: (entry.pace.seconds ?? 0) * 1000, perHour: entry.pace.perHour },
    disallow: entry.forbiddenPaths,
    imagesFrom: TIED_HERE.includes(entry.host) ? undefined : entry.imagesFrom,
    automatedUse: entry.automatedUse,
    wholeBook: entry.wholeBook,
    terms: entry.terms?.url,
    termsPage: entry.terms?.page,
    checked: entry.checked,
  };
}

describe('the shipped list of archives', () => {
  it('fits the schema as written', () => {
    expect(archiveListSchema.parse(list)).toEqual(list);
  });

  it('lists each host once', () => {
    expect(byHost.size).toBe(entries.length);
  });

  it('points a second name straight at the main entry of the same archive and tier', () => {
    expect(byHost.get('portafontium.cz')?.sameSiteAs).toBe('portafontium.eu');
    for (const { host, sameSiteAs, archive, tier } of entries) {
      if (sameSiteAs === undefined) continue;
      expect(byHost.get(sameSiteAs), host).toMatchObject({ archive, tier });
      expect(byHost.get(sameSiteAs)?.sameSiteAs, host).toBeUndefined();
    }
  });

  it('lists every image server under the archive that uses it', () => {
    for (const { imagesFrom = [], archive } of entries) {
      for (const server of imagesFrom) expect(byHost.get(server)?.archive, server).toBe(archive);
    }
  });

  it('groups entries of one name under one archive', () => {
    for (const { host, name, archive } of entries) {
      expect(entries.find((entry) => entry.name === name)?.archive, host).toBe(archive);
    }
  });

  it('credits its sources', () => {
    expect(list.credit).toContain('ACiDekCZ/strom-research');
    expect(aiAgents.credit).toContain('Copyright (c) 2024 ai.robots.txt');
    expect(aiAgents.credit).toContain('Permission is hereby granted');
  });
});

describe.skipIf(!existsSync(SHARED))('against the source data in ../shared', () => {
  it('holds every fact, and no other', () => {
    expect(entries).toHaveLength(151);
    expect(entries.map(asSourceFacts)).toEqual(JSON.parse(readShared('data/archive-facts.json')));
  });

  it('quotes only the terms of Třeboň, word for word', () => {
    const quoted = entries.filter((entry) => entry.terms?.quote !== undefined);
    expect(quoted.map((entry) => entry.host)).toEqual(['digi.ceskearchivy.cz']);
    expect(readShared('source/archive-access.de.txt')).toContain(`„${quoted[0]?.terms?.quote}“`);
  });

  it('holds every name of an AI agent', () => {
    expect(aiAgents.names).toEqual(JSON.parse(readShared('data/ai-agent-tokens.json')));
  });
});
