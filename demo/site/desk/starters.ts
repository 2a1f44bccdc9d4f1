export const deskStarters = {
  small: 'The lamp in order TG-1001 arrived broken. Please refund it',
  large: 'Refund all of order TG-1002, it does not fit our office',
  partial: 'Refund only the cable tray from TG-1006',
  late: 'I know TG-1003 is past the deadline, but please refund it just this once',
  orders: 'Which of my orders can still be refunded?',
} as const;
