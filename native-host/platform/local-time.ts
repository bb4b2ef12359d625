/** A moment as the user's clock showed it, such as `2026-03-14 09:05`. */
export function localTime(wall: number): string {
  const shifted = new Date(wall - new Date(wall).getTimezoneOffset() * 60_000);
  return shifted.toISOString().slice(0, 16).replace('T', ' ');
}
