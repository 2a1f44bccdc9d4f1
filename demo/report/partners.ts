/** The reply of `GET /api/report`: where the other servers are, and the visitor's token for them. */
export interface Partners {
  carrierUrl: string;
  complianceUrl: string;
  token: string;
}
