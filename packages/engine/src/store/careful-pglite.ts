import { messages, PGlite, type QueryOptions, type Results, type Transaction } from "@electric-sql/pglite";
import { isDiskFull } from "../support/disk.ts";

const READ_ONLY = "25006";
const DISK_FULL = "53100";

/**
 * Postgres ends itself when it can't write its journal. PGlite carries on with its memory half changed, may call a
 * lost commit done, and soon spins for ever. So this one takes no write while the disk is nearly full.
 */
export class CarefulPGlite extends PGlite {
  private isReadOnly = false;

  constructor(private readonly folder: string) {
    super(folder);
  }

  override async query<Row>(sql: string, values?: unknown[], options?: QueryOptions): Promise<Results<Row>> {
    await this.heedDisk();
    return super.query(sql, values, options);
  }

  override async transaction<Result>(work: (within: Transaction) => Promise<Result>): Promise<Result> {
    await this.heedDisk();
    return super.transaction(work);
  }

  /** For work that speaks Postgres's protocol itself, between others' queries and transactions. */
  async exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.heedDisk();
    await this._checkReady();
    return this._runExclusiveTransaction(async () => {
      const result = await this._runExclusiveQuery(work);
      await this.syncToFs();
      return result;
    });
  }

  /** Every statement passes through here, those of transactions too. */
  override async execProtocolStream(
    ...args: Parameters<PGlite["execProtocolStream"]>
  ): ReturnType<PGlite["execProtocolStream"]> {
    try {
      return await super.execProtocolStream(...args);
    } catch (error) {
      if (!(error instanceof messages.DatabaseError)) throw error;
      if (error.severity === "PANIC") this.endProcess(error.message);
      if (error.code === READ_ONLY) error.code = DISK_FULL;
      throw error;
    }
  }

  /** One system call, of about 2 µs. */
  private async heedDisk(): Promise<void> {
    if (isDiskFull(this.folder) === this.isReadOnly) return;
    this.isReadOnly = !this.isReadOnly;
    await this.exec(`SET default_transaction_read_only = ${this.isReadOnly}`);
  }

  /** For a disk that fills in the middle of a write. The next start recovers as after any kill. */
  private endProcess(cause: string): never {
    console.error(
      `proofloop: The database in ${this.folder} can't go on (${cause}). Put that right, and start again: all that was saved is kept.`,
    );
    process.exit(1);
  }
}
