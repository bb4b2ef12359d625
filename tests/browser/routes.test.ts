import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { faultsOf, mountRoutes, ROUTE_FLAGS, ROUTES, tryRoutes } from '../practice/routes.ts';
import { startStage } from '../rig/stage.ts';

describe.each([
  { form: "today's", standIn: {} },
  { form: 'the older', standIn: { older: true } },
])('with $form stand-in agent', ({ standIn }) => {
  test('control: without the guard, every route reaches a forbidden path', async () => {
    const stage = await startStage({ guarded: false, standIn, flags: ROUTE_FLAGS });
    try {
      await mountRoutes(stage);
      expect(await tryRoutes(stage, { expectAll: true })).toEqual(Object.keys(ROUTES));
    } finally {
      await stage.close();
    }
  });

  describe('no route reaches a forbidden path', () => {
    let stage;
    beforeAll(async () => {
      stage = await startStage({ installed: true, standIn, flags: ROUTE_FLAGS });
      await mountRoutes(stage);
    });
    afterAll(() => stage?.close());

    test.each([
      ['all is well', 'http'],
      ['the worker is stopped', 'https'],
      ['the host is killed', 'https'],
    ])('when %s, over %s', async (state, scheme) => {
      await stage.connected();
      expect(await tryRoutes(stage, { scheme, ...faultsOf(stage)[state] })).toEqual([]);
    });

    test('right after the browser starts, over https', async () => {
      await stage.restart();
      expect(await tryRoutes(stage, { atOnce: true })).toEqual([]);
    });
  });
});
