/** The stored format. Changing the meaning or shape of a record needs a new version and a migration. */
export const formatVersion = 2;
