/** A moment as the user's clock showed it, such as `2026-03-14 09:05`. */
export function localTime(wall: number): string {
  const shifted = new Date(wall - new Date(wall).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}

/** The day of a moment by the user's calendar, such as `2026-03-14`. */
export function localDay(wall: number): string {
  return localTime(wall).slice(0, 10);
}

/** When a moment's day began by the user's calendar, and when the next did. */
export function boundsOfDay(wall: number): [from: number, until: number] {
  return [new Date(wall).setHours(0, 0, 0, 0), new Date(wall).setHours(24, 0, 0, 0)];
}
