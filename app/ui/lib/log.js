// The records that a stream view holds, withdrawn ones too, and those that pass its topic.

export const MAX_RECORDS = 200_000;
const RECORDS_FORGOTTEN_TOGETHER = 20_000;
const MAX_TOPICS = 12;

export class Log {
  all = [];
  shown = [];
  topics = new Set();
  withdrawn = new WeakSet();
  countsWithdrawn = new WeakMap();
  dataCount = 0;
  withdrawnCount = 0;

  constructor(topic) {
    this.topic = topic;
  }

  add(record, withdrawn) {
    this.all.push(record);
    if (this.#passes(record)) this.shown.push(record);
    if (record.kind === "data") this.dataCount += 1;
    if (record.topic && this.topics.size < MAX_TOPICS) this.topics.add(record.topic);
    if (record.kind === "superseded") this.countsWithdrawn.set(record, withdrawn.length);
    for (const it of withdrawn) this.withdrawn.add(it);
    this.withdrawnCount += withdrawn.length;
    if (this.all.length > MAX_RECORDS + RECORDS_FORGOTTEN_TOGETHER) {
      this.all = this.all.slice(-MAX_RECORDS);
      this.showOnly(this.topic);
    }
  }

  showOnly(topic) {
    this.topic = topic;
    this.shown = this.all.filter((record) => this.#passes(record));
  }

  #passes(record) {
    return !this.topic || record.kind !== "data" || record.topic === this.topic;
  }
}
