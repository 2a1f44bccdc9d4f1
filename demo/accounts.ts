// The sample accounts. They have no passwords, because this is a demo.

/** Members use the assistants. Staff sign in apart, so one browser can play both. */
export type Role = 'member' | 'staff';

export interface Account {
  id: string;
  name: string;
  role: Role;
}

export const robin: Account = { id: 'C-207', name: 'Robin Ashby', role: 'member' };
export const sam: Account = { id: 'C-318', name: 'Sam Okafor', role: 'member' };
export const morgan: Account = { id: 'S-12', name: 'Morgan Reyes', role: 'staff' };

export const accountsOf = (role: Role) => [robin, sam, morgan].filter((account) => account.role === role);
