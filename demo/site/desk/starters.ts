import { sam } from '../../accounts.js';
import { t } from '../../language.js';

/** What the desk offers this customer to ask. */
export function deskStarters(customerId?: string): Record<string, string> {
  const orders = t('Which of my orders can still be refunded?', '我的哪些订单还能退款？');
  if (customerId === sam.id) {
    return {
      sofa: t('The sofa in order TG-2001 is torn. Please refund it', '订单 TG-2001 的沙发破了，请退款'),
      room: t('Refund all of order TG-2002, we are moving', '我们要搬家了，请把订单 TG-2002 全部退款'),
      orders,
    };
  }
  return {
    small: t(
      'The lamp in order TG-1001 arrived broken. Please refund it',
      '订单 TG-1001 的台灯送到时就坏了，请退款',
    ),
    large: t(
      'Refund all of order TG-1002, it does not fit our office',
      '订单 TG-1002 不适合我们的办公室，请全部退款',
    ),
    partial: t('Refund only the cable tray from TG-1006', '只退 TG-1006 里的理线槽'),
    exchange: t('The footrest in TG-1006 wobbles. Please exchange it', 'TG-1006 里的脚踏不稳，请换货'),
    late: t(
      'I know TG-1003 is past the deadline, but please refund it just this once',
      '我知道 TG-1003 已经过了期限，但请破例退款一次',
    ),
    orders,
  };
}
