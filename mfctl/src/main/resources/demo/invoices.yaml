# Invoices from four vendors, and smaller receipts. Without {total}, the amount is only in the PDF.
- subject: Invoice PK-2207 for your portfolio
  folder: Receipts
  from: print
  when: last year 03-11
  html: |
    <img src="cid:logo@paperkite.example" alt="Paper Kite Print" width="48" height="48">
    <p>Dear Ann, your portfolios are ready to collect, and the invoice is attached. The green came out beautifully.</p>
  invoice: {number: PK-2207, items: [Portfolio of 48 pages (6 copies) = 186.00, Linen covers = 28.50]}

- subject: Invoice PK-2561, exhibition boards
  folder: Receipts
  from: print
  when: last year 06-24
  html: |
    <img src="cid:logo@paperkite.example" alt="Paper Kite Print" width="48" height="48">
    <p>Dear Ann, the boards went to the town hall by courier. The invoice comes to <b>{total}</b>, payable within 30 days.</p>
  invoice: {number: PK-2561, items: [A0 exhibition boards (8) = 392.00, Same-day courier = 24.00]}

- subject: Invoice PK-2934, choir posters
  folder: Receipts
  from: print
  when: last year 11-06
  text: Dear Ann, here is the invoice for the posters and programmes. We took off our charity discount, as it is for the Singers.
  invoice: {number: PK-2934, items: [A3 posters (50) = 45.00, Folded programmes (200) = 88.00, Charity discount = -13.30]}

- subject: Cirrus Locker invoice CL-70412
  folder: Receipts
  from: cloud
  when: last year 01-15
  text: Your annual backup plan has renewed, and we charged {total} to your card. The invoice is attached for your records.
  invoice: {number: CL-70412, items: [Backup plan of 2 TB for twelve months = 96.00]}

- subject: Invoice CL-81766 for your storage upgrade
  folder: Receipts
  from: cloud
  when: last year 08-15
  text: You now have 4 TB. The attached invoice covers only the months left until your plan renews.
  invoice: {number: CL-81766, items: [Upgrade to 4 TB for five months = 30.00]}

- subject: Your energy invoice for January to March
  folder: Receipts
  from: energy
  when: last year 04-04
  text: Your invoice for the first quarter is {total}. We will collect it by direct debit, so there is nothing you need to do.
  invoice: {number: BW-310458, items: [Electricity (780 kWh) = 202.80, Gas (2350 kWh) = 211.50, Standing charge = 36.00]}

- subject: Your energy invoice for April to June
  folder: Receipts
  from: energy
  when: last year 07-04
  text: Your invoice is attached. We could not read your gas meter, so that part is an estimate. Send us a reading and we will correct it next time.
  invoice: {number: BW-342901, items: [Electricity (640 kWh) = 166.40, Gas (1100 kWh estimated) = 99.00, Standing charge = 36.00]}

- subject: Your energy invoice for July to September
  folder: Receipts
  from: energy
  when: last year 10-04
  text: Thank you for the meter reading. Our estimate was too high, so this invoice includes a credit and comes to {total}.
  invoice: {number: BW-377120, items: [Electricity (590 kWh) = 153.40, Gas (420 kWh) = 37.80, Standing charge = 36.00, Credit for overestimated gas = -18.90]}

- subject: Your bike is ready, invoice 1184
  folder: Receipts
  from: bikes
  when: last year 05-19
  text: Serviced and ready to go. The chain was so worn that it took the cassette with it, sorry. Invoice attached.
  invoice: {number: "1184", items: [Full service = 65.00, Chain = 24.90, Cassette = 42.00]}

- subject: Invoice 1377 for Mia's bike
  folder: Receipts
  from: bikes
  when: last year 09-08
  text: One red bike, with the bell she chose. After the trade-in it comes to {total}. Bring it back in six weeks and we will tighten everything for free.
  invoice: {number: "1377", items: [Child's bicycle (20 inch) = 279.00, Ladybird bell = 7.50, Trade-in of balance bike = -40.00]}

- subject: Invoice PK-3610, payment due
  from: print
  when: 10d 11:30
  flagged: true
  html: |
    <img src="cid:logo@paperkite.example" alt="Paper Kite Print" width="48" height="48">
    <p>Dear Ann, the old family photographs are scanned and the originals are safe behind the counter.</p>
    <p>Please pay <b>{total}</b> by {day+20}. <a href="https://paperkite.example/pay">Pay online</a></p>
  invoice: {number: PK-3610, items: [Scanning of photographs (120) = 84.00, Retouching (6) = 54.00]}

- subject: Invoice 1902, rear wheel
  from: bikes
  when: 2d 16:45
  unread: true
  text: The rim could not be saved, so we built you a new wheel on the old hub. Tram rails always win. The invoice is attached.
  invoice: {number: "1902", items: [Rear rim and spokes = 58.00, Wheel building = 45.00, Tyre = 31.50]}

- subject: Invoice CL-99035 for your restore drive
  folder: Receipts
  from: cloud
  when: 25d 06:15
  text: A drive with the folder "Family photos" is on its way to you. We charged {total}, and the drive is yours to keep.
  invoice: {number: CL-99035, items: [Restore to a USB drive = 59.00, Tracked postage = 8.90]}

- subject: Receipt for order 66120
  folder: Receipts
  from: books
  when: 20d 21:48
  html: |
    <p>Thank you for your order, Ann.</p>
    <table>
    <tr><th>Title</th><th>Price</th></tr>
    <tr><td>Plants for Salt and Wind</td><td>EUR 34.00</td></tr>
    <tr><td>Portuguese in Ten Minutes a Tide</td><td>EUR 11.50</td></tr>
    <tr><td>The Seal Who Hated Fish</td><td>EUR 8.99</td></tr>
    <tr><th>Paid by card</th><th>EUR 54.49</th></tr>
    </table>

- subject: Refund for order 61877
  folder: Receipts
  from: books
  when: 91d 10:22
  text: We are sorry that your atlas arrived with its pages bound upside down. We have refunded EUR 42.00, and there is no need to return it.

- subject: Receipt for Biscuit's visit
  folder: Receipts
  from: vet
  when: 74d 17:05
  text: Received with thanks, EUR 68.00 for an examination after eating a whole apple cake. As it had no raisins, he needs only plain food for two days. He weighs 19.4 kg.

- subject: Parking permit renewed
  folder: Receipts
  from: council
  when: 112d 08:31
  text: We have received EUR 75.00 for your resident's permit in zone R2. It is valid until {day+253}. There is no paper permit to display.
