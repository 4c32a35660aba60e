# Mail from machines.
- subject: Your parcel is on its way
  folder: Trash
  from: parcel
  when: 19d 16:20
  text: We have collected parcel PW48820173 from Dogear Books and expect to deliver it on {day-17}.

- subject: We left your parcel with a neighbour
  from: parcel
  when: 17d 13:47
  text: Nobody was in, so parcel PW48820173 is with M. Fenwick at 16 Ropewalk.

- subject: A parcel is waiting in your locker
  from: parcel
  when: 5h
  unread: true
  html: |
    <p>Parcel PW49107755 is in <b>locker 23</b> at Saltby station. Collect it by {day+3}, or it goes back to the sender.</p>
    <p><a href="https://parcelwing.example/collect">Show your collection code</a></p>

- subject: Your statement is ready
  from: bank
  when: 14d 05:30
  text: The latest statement for your account ending in 4402 is in the app. We will never send you a link to sign in, or ask for your PIN.

- subject: Your new card is in the post
  folder: Archive
  from: bank
  when: 79d 09:12
  text: Your debit card expires soon, so we have sent a new one ending in 7719. Your PIN stays the same. Remember to update any subscriptions.

- subject: Standing order changed
  folder: Archive
  from: bank
  when: 28d 08:02
  text: As you asked, your monthly transfer to the savings account "House deposit" has gone up from EUR 550.00 to EUR 700.00.

- subject: Reminder of your dental check-up
  from: dentist
  when: 3d 08:00
  text: You are booked with Dr Varga on {workday+19} at 08:40. If you cannot come, please give us 48 hours' notice to avoid a fee of EUR 30.

- subject: Biscuit's booster is due
  from: vet
  when: 9d 10:00
  unread: true
  text: Biscuit's annual vaccination is due by {day+21}. Book at https://ropewalkvets.example/book, and bring his card so that we can stamp it.

- subject: Your contents insurance renews soon
  from: insurer
  when: 8d 07:15
  html: |
    <p>Policy LW-220981 renews automatically on <b>{day+18}</b>.</p>
    <table>
    <tr><th></th><th>Now</th><th>After renewal</th></tr>
    <tr><td>Annual premium</td><td>EUR 184.00</td><td>EUR 231.00</td></tr>
    <tr><td>Excess</td><td>EUR 150</td><td>EUR 250</td></tr>
    <tr><td>Bicycles away from home</td><td>Included</td><td>Not included</td></tr>
    </table>
    <p><a href="https://leeward.example/renewal">Review or cancel</a></p>

- subject: Two books are due back
  from: library
  when: 1d 07:30
  unread: true
  text: |
    Please return or renew these by {workday+2}:

    - A Short History of Sea Walls
    - Knots for Impatient Children

- subject: Your reservation has arrived
  folder: Archive
  from: library
  when: 40d 11:11
  text: You can collect "A Short History of Sea Walls" from the front desk. We will hold it for ten days.

- subject: Tom Okafor mentioned you on drawing H-204
  from: plans
  when: 4d 11:52
  html: |
    <p><b>Tom Okafor</b> commented on <a href="https://planshelf.example/h-204">H-204, Tidal steps, section</a>:</p>
    <p>"@Ann the bottom riser is 190 mm and all the others are 150. Deliberate, or shall I add a step?"</p>

- subject: Revision D of the harbour drawings was issued
  folder: Projects/Harbour
  from: plans
  when: 90d 17:03
  text: Tom Okafor issued 12 sheets to Keelstone Engineering and Saltby Harbour Trust, with the note "Trees moved landward, cycle lane to the quay edge".

- subject: New sign-in to Planshelf
  from: plans
  when: 23d 14:19
  text: Your account was used on a new tablet near Saltby. If that was you, there is nothing to do. Otherwise, end the session under Settings, Devices.

- subject: Your laptop has not been backed up for ten days
  from: cloud
  when: 6d 06:00
  text: The last complete backup was on {day-16}, and 2,314 files have changed since. Leave the laptop plugged in overnight to catch up.

- subject: Changes to our terms of service
  folder: Trash
  from: cloud
  when: 35d 12:00
  text: We now keep deleted files for 60 days instead of 30, and have rewritten our terms in plainer language. Prices are not affected.

- subject: Roadworks on Ropewalk
  from: council
  when: 11d 09:45
  text: Ropewalk will be closed to cars from {workday+14} for about a week while a water main is replaced. Permit holders may park in zone R3. Please take your bins to the corner of Net Street.

- subject: Your report of a broken street light
  folder: Archive
  from: council
  when: 64d 15:26
  text: We have repaired lamp 7 on Gull Lane, outside the school, and closed report 30518. Thank you for telling us.

- subject: Planned power cut at 14 Ropewalk
  from: energy
  when: 43d 10:30
  text: Engineers will replace a transformer on {workday-35}, and your supply will be off from 09:00 to about 13:00. Food will stay frozen if you keep the freezer shut.

- subject: How did we do?
  folder: Trash
  from: rail
  when: 73d 18:00
  text: Tell us about your journey to Eastmere at https://coastlinerail.example/survey. It takes two minutes.
