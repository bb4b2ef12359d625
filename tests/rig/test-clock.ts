/** A clock for `Machine` that moves only when told to, or when someone sleeps on it. */
export function testClock(wall = Date.UTC(2026, 0, 1)) {
  const reading = { wall, monotonic: 1000, uptime: 1000, boot: 'first' };
  const clock = {
    read: () => ({ ...reading }),
    sleep: async (ms) => clock.advance(ms),
    advance(ms) {
      reading.wall += ms;
      reading.monotonic += ms;
      reading.uptime += ms;
    },
    /** Sets the calendar, as a person or a time server does. */
    jump: (ms) => void (reading.wall += ms),
  };
  return clock;
}
