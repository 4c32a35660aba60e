# A conference in Lisbon, twelve days from now, and some smaller journeys.
- subject: Would you speak at the Waterfront Forum?
  folder: Travel
  from: ines
  when: 68d 10:34
  text: |
    Dear Ann,

    We would love to hear about the Saltby tidal steps at the Forum in Lisbon on {day+13}. The slot is 25 minutes. We waive the fee and host the speakers' dinner.
  replies:
    - from: ann
      when: 66d 09:16
      text: I would be glad to. My title is "Letting the tide in". Is it a problem that nothing is built yet?
    - from: ines
      when: 65d 14:48
      text: Not at all, people are more honest before the ribbon is cut. You are on at 11:20 in the Tagus Room. Please send your slides by {day+8}.
    - from: ann
      when: 65d 16:01
      text: Noted, thank you. For the dinner, I eat fish but no meat.

- subject: Your flight to Lisbon is confirmed, booking QX7R4M
  folder: Travel
  from: air
  when: 34d 20:12
  flagged: true
  text: |
    Your flight to Lisbon is confirmed. Booking reference: QX7R4M. Passenger: Ann Example.

    Out: PT 482 on {day+12}, Saltby 07:40, Lisbon 10:25, seat 14A
    Back: PT 487 on {day+16}, Lisbon 18:05, Saltby 20:50, seat 16F

    Total paid: EUR 238.40, with one checked bag of 23 kg.
  html: |
    <h1>Your flight to Lisbon is confirmed</h1>
    <p>Booking reference: <b>QX7R4M</b>. Passenger: Ann Example.</p>
    <table>
    <tr><th>Flight</th><th>Date</th><th>Departs</th><th>Arrives</th><th>Seat</th></tr>
    <tr><td>PT 482</td><td>{day+12}</td><td>Saltby 07:40</td><td>Lisbon 10:25</td><td>14A</td></tr>
    <tr><td>PT 487</td><td>{day+16}</td><td>Lisbon 18:05</td><td>Saltby 20:50</td><td>16F</td></tr>
    </table>
    <p>Total paid: EUR 238.40, with one checked bag of 23 kg. <a href="https://petrelair.example/manage">Manage your booking</a></p>

- subject: "Schedule change: your flight to Lisbon now leaves at 09:15"
  from: air
  when: 1d 06:20
  unread: true
  text: |
    Dear Ann Example,

    Flight PT 482 to Lisbon on {day+12} now leaves Saltby at 09:15 instead of 07:40, and lands at 12:00. You keep seat 14A, and your return is unchanged.

    If the new time does not suit you, change booking QX7R4M free of charge at https://petrelair.example/manage.

- subject: Reservation 58213 confirmed, four nights in Lisbon
  folder: Travel
  from: hotel
  when: 34d 20:55
  html: |
    <p>Dear Ms Example, we look forward to welcoming you to our hotel in Alfama, Lisbon.</p>
    <table>
    <tr><th>Check-in</th><td>{day+12}, from 15:00</td></tr>
    <tr><th>Check-out</th><td>{day+16}, by 11:00</td></tr>
    <tr><th>Room</th><td>Double with river view, breakfast included</td></tr>
    <tr><th>Total</th><td>EUR 496.00, payable on departure</td></tr>
    </table>
    <p>You can cancel free of charge until {day+9}. If you arrive early, we will gladly keep your luggage.</p>

- subject: My Lisbon flight and hotel, for the fridge door
  from: ann
  to: sam
  when: 33d 07:52
  text: My flight to Lisbon is at 07:40 on {day+12}, and I land back here at 20:50 on {day+16}. I am staying at Casa do Miradouro Azul. Clara can fetch Mia from swimming. Orders for custard tarts are now open.

- subject: Where to eat in Lisbon
  folder: Travel
  from: clara
  when: 28d 22:03
  text: Take the ferry across the river at sunset and eat grilled fish at the last place on the quay. Skip the famous tram, walk up instead, and wear shoes with grip. You will spend the whole time photographing the pavements anyway.

- subject: Your train tickets to Eastmere
  folder: Travel
  from: rail
  when: 82d 13:41
  text: Booking CR-90417, for {day-75}. Saltby 08:12 to Eastmere 10:34, coach B, seat 41, with a bicycle space. Return on any train that day. You paid EUR 54.60.

- subject: Your delay compensation has been approved
  folder: Travel
  from: rail
  when: 69d 09:00
  text: We are sorry that your train to Eastmere was 47 minutes late because of cattle on the line. We have refunded EUR 13.65 for booking CR-90417 to your card.
