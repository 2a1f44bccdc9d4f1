// An invented shop's policies. A language model wrote them and the questions, so they are no sample of real
// visitors. Each row is a heading, its text, a question in other words, and a query in the text's own terms.
const policies = {
  Returns: [
    [
      'Return window',
      'Unused goods may be returned within 30 days of delivery. Original packaging is required.',
      'I changed my mind, how long do I have to send it back?',
      'return window days',
    ],
    [
      'Refunds',
      'Refunds are issued to the original payment method within five business days of inspection.',
      'When will I get my money back?',
      'refund payment method',
    ],
    [
      'Damaged goods',
      'Report goods damaged in transit within 48 hours, with photographs. We replace them free of charge. Use form RC-17.',
      'The vase showed up smashed',
      'RC-17',
    ],
    [
      'Exchanges',
      'Clothing and footwear can be exchanged once for another size or colour at no cost.',
      'These shoes are too tight, can I swap them?',
      'exchanging footwear',
    ],
    [
      'Exclusions',
      'Engraved, monogrammed and made-to-measure items are final sale.',
      'Can I send back a ring with my name carved on it?',
      'monogrammed',
    ],
  ],
  Shipping: [
    [
      'Delivery times',
      'Standard delivery takes three to five business days. Express orders placed before noon arrive the next day.',
      'How soon will my package get here?',
      'express delivery',
    ],
    [
      'Charges',
      'Shipping costs $6, and is free on orders above $80.',
      'How much is postage?',
      'free shipping',
    ],
    [
      'International orders',
      'We ship to 40 countries. The recipient pays customs duties and import taxes. Parcels travel under tariff code HS-9403.',
      'I live abroad, are there extra fees at the border?',
      'HS-9403',
    ],
    [
      'Missed deliveries',
      'If nobody is present, the courier tries twice more and then holds the parcel at the depot for ten days.',
      'What happens when I am not home to sign?',
      'courier depot',
    ],
    [
      'Lost parcels',
      'A parcel with no tracking update for 14 days is declared lost, and is sent again. Use form RC-71.',
      'My package never turned up',
      'RC-71',
    ],
  ],
  Payments: [
    [
      'Accepted methods',
      'We accept Visa, Mastercard, bank transfer and PayPal. Cash and cheques are not accepted.',
      'Can I use my credit card?',
      'PayPal',
    ],
    [
      'Instalments',
      'Purchases above $300 can be divided into six monthly instalments without interest.',
      'Could I spread the cost over time?',
      'monthly instalment',
    ],
    [
      'Invoices',
      'A VAT invoice can be downloaded from the order page for seven years.',
      'I need a receipt for my accountant',
      'VAT invoices',
    ],
    [
      'Price matching',
      'If a competitor advertises an identical product for less, we match the price for 14 days after purchase.',
      'I saw it cheaper at another store',
      'price match',
    ],
    [
      'Gift cards',
      'Gift cards expire after 24 months and cannot be redeemed for cash.',
      'How long is the voucher from my birthday valid?',
      'gift card expiry',
    ],
  ],
  Accounts: [
    [
      'Passwords',
      'Reset a forgotten password with the link on the sign-in page. Five failed attempts lock the account for an hour.',
      'I cannot log on',
      'reset password',
    ],
    [
      'Erasure',
      'On request we erase all personal data within one month, except records that the law requires.',
      'Delete everything you know about me',
      'erase personal data',
    ],
    [
      'Newsletters',
      'Unsubscribe from marketing messages with the link at the foot of any newsletter.',
      'Stop spamming my inbox',
      'unsubscribe',
    ],
    [
      'Loyalty points',
      'Members earn one point for each dollar. The Tier-3 level begins at 2,000 points.',
      'Are there rewards for regular customers?',
      'Tier-3',
    ],
    [
      'Age limit',
      'Account holders must be at least 18 years old. Minors need the consent of a guardian.',
      'Is my teenage son allowed to register?',
      'guardian consent',
    ],
  ],
  Products: [
    [
      'Warranty',
      'Electrical appliances are guaranteed against manufacturing defects for two years, under plan W-200.',
      'My kettle stopped working after six months',
      'W-200',
    ],
    [
      'Assembly',
      'Our technicians assemble furniture on delivery for $45 an item.',
      'Will someone put the wardrobe together for me?',
      'furniture assembly',
    ],
    [
      'Recycling',
      'We collect old mattresses and appliances for recycling when we deliver new ones.',
      'How do I get rid of my worn-out bed?',
      'recycle mattress',
    ],
    [
      'Out of stock',
      'Sold-out products can be reserved. We notify you when they are restocked.',
      'Tell me once the lamp is available again',
      'restocked',
    ],
    [
      'Recalls',
      'The heater model HT-2210 is recalled because of a fire risk. Unplug it and contact us.',
      'Are any of your radiators dangerous?',
      'HT-2210',
    ],
  ],
};

export const documents = Object.entries(policies).map(([title, sections]) => ({
  title,
  url: `/help/${title.toLowerCase()}`,
  text: sections.map(([heading, text]) => `## ${heading}\n\n${text}`).join('\n\n'),
}));

const rows = Object.values(policies).flat();

/** Each query with the section that answers it. */
export const questions = {
  paraphrases: rows.map(([section, , query]) => ({ query, section })),
  keywords: rows.map(([section, , , query]) => ({ query, section })),
};

export const unrelated = [
  'Who won the football cup?',
  'Explain photosynthesis',
  'Best hiking trails in Norway',
  'Translate this poem into Latin',
  'Distance between Earth and Mars',
];
