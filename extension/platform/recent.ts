/** More requests than the burst limit lets a few tabs have on their way. */
const MOST_KEPT = 3000;

/** A map for what Chrome never says that it is done with. The oldest entries make room. */
export class Recent<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    this.delete(key);
    super.set(key, value);
    const [oldest] = this.keys();
    if (oldest !== undefined && this.size > MOST_KEPT) this.delete(oldest);
    return this;
  }
}
