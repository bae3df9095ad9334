// The records that a stream view holds, withdrawn ones too.

export const MAX_RECORDS = 20_000;
const RECORDS_FORGOTTEN_TOGETHER = 2000;

export class Log {
  records = [];
  topics = new Set();
  withdrawn = new WeakSet();
  dataCount = 0;
  withdrawnCount = 0;
  /** How many records each marker withdrew, where all of them were seen. */
  countsWithdrawn = new WeakMap();

  /** It holds what was read from the offset `from` on. */
  constructor(from) {
    this.from = from;
  }

  add(record) {
    this.records.push(record);
    if (record.kind === "data") this.dataCount += 1;
    if (record.topic) this.topics.add(record.topic);
    if (this.records.length > MAX_RECORDS + RECORDS_FORGOTTEN_TOGETHER) this.#forgetOldest();
  }

  withdraw(records) {
    for (const record of records) this.withdrawn.add(record);
    this.withdrawnCount += records.filter(({ offset }) => offset >= this.from).length;
  }

  #forgetOldest() {
    this.records = this.records.slice(-MAX_RECORDS);
    const data = this.records.filter(({ kind }) => kind === "data");
    this.from = this.records[0].offset;
    this.topics = new Set(data.map(({ topic }) => topic).filter(Boolean));
    this.dataCount = data.length;
    this.withdrawnCount = data.filter((it) => this.withdrawn.has(it)).length;
  }
}
