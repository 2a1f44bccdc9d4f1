/** Runs one statement, with a `?` for each value. */
export type Query = <Row = never>(sql: string, ...values: (string | number | null)[]) => Promise<Row[]>;

export interface Transaction {
  query: Query;
  /** Tells the topic's tails in every process, if and when the transaction commits. `event` is JSON. */
  publish(topic: string, event: string): Promise<void>;
}

/** What the store needs of SQLite or PostgreSQL. Every call ends within seconds, in an error if need be. */
export interface Database {
  query: Query;
  /** Resolves once the changes are durable. If `work` throws, there are none. */
  transaction<Result>(work: (transaction: Transaction) => Promise<Result>): Promise<Result>;
  /** Publishes an event by itself, and does not wait for the disk. */
  publish: Transaction['publish'];
  /** Removes what deletions left in the files, where the database can. */
  erase(): Promise<void>;
  close(): Promise<void>;
}

/** Gets what is published. */
export interface Audience {
  hear(topic: string, event: string): void;
  /** Events may have been lost, and from now on they arrive again. */
  missedNews(): void;
}

/** A fault that the owner has to mend, in words that can be shown to them as they are. */
export class SetUpError extends Error {}

export function missingPeer(name: string, store: string): (cause: unknown) => never {
  return (cause) => {
    throw new SetUpError(`Sessions in ${store} need the ${name} package. Run: npm install ${name}`, {
      cause,
    });
  };
}
