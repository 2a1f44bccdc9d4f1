export { type HttpJournalOptions, httpJournal } from './http-journal.js';
