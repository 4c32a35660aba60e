# The studio, and a roof garden for the town library.
- subject: A garden on the library roof?
  folder: Projects/Library
  from: helen
  when: 132d 14:12
  text: |
    Dear Ms Example,

    A reader has left us EUR 90,000 "for somewhere to read outdoors". Our only outdoors is a flat roof of 240 square metres. Is that a foolish idea?
  replies:
    - from: ann
      when: 131d 09:30
      text: Not at all, and please call me Ann. It all depends on what the roof can carry. Do you have the original drawings?
    - from: helen
      when: 127d 11:45
      text: Found in the basement, filed under Local History. It was built for a third storey that never came, and is rated at 500 kg per square metre.
    - from: ann
      when: 126d 10:20
      text: That is enough for real soil and three small trees over the columns. Our fee would be EUR 9,500, which leaves room for a pergola and about thirty seats.
    - from: helen
      when: 120d 16:08
      text: The board says yes. One request from the family, if you can manage it. Mr Aldous grew lavender, and they would like some by the door.

- subject: Library roof, leak test failed
  from: tom
  cc: helen
  when: 13d 08:35
  text: We flooded the roof overnight and lost 15 mm. There is a damp patch above the children's section, under the north-east outlet.
  replies:
    - from: helen
      when: 13d 09:01
      text: We have moved the picture books and nothing is damaged. Does this put the opening at risk?
    - from: ann
      when: 13d 10:47
      text: Not yet. The roofer has to redo the outlet under warranty, and no soil goes up until a second test passes. We have two weeks in hand.
    - from: tom
      when: 7d 09:15
      text: The second test held for 48 hours without losing a drop. The crane is booked for {workday+20}.
    - from: helen
      when: 1d 15:22
      unread: true
      text: What a relief. Ann, the printer needs the wording for Mr Aldous's plaque. Would you prefer bronze or slate, and how many words will fit?

- subject: Planting list for the reading garden
  folder: Projects/Library
  from: ann
  to: helen
  when: 84d 12:40
  text: Here is the list. All of it copes with wind, and none of it is poisonous to toddlers. The lavender is by the door, as promised.
  files:
    - name: planting-list.csv
      text: |
        plant,common_name,quantity,position
        Amelanchier lamarckii,juneberry,3,over the columns
        Lavandula angustifolia,lavender,40,by the door
        Armeria maritima,sea thrift,120,along the parapet
        Thymus serpyllum,creeping thyme,200,between the pavers

- subject: Junior designer, the shortlist
  from: priya
  to: [ann, tom]
  when: 24d 09:22
  text: We had 41 applications and I have it down to two. Noor Haddad has less experience and the best portfolio. Peter Lisle has three years in highways. Thoughts?
  replies:
    - from: tom
      when: 24d 10:05
      text: Peter could take drainage drawings off my desk on his first day. But I did keep going back to Noor's schoolyard project.
    - from: ann
      when: 23d 08:50
      text: Noor. She returned a year after it was built and recorded what had gone wrong. I can teach drainage, and I cannot teach that.
    - from: priya
      when: 16d 17:10
      text: Offer made and accepted. Noor starts on {workday+25}, and Ann, you have just volunteered to be her mentor.

- subject: Before my first day
  from: noor
  when: 4d 18:31
  text: |
    Dear Ann,

    Priya tells me you will be my mentor, and I am delighted. Is there anything I should read beforehand? And do I need my own safety boots?

    Noor

- subject: Leave for Mum's birthday
  folder: Archive
  from: ann
  to: greta
  when: 44d 11:03
  text: Greta, may I take {day+38} to {day+42} off? My mother turns seventy and we are taking her away.
  replies:
    - from: greta
      when: 44d 13:37
      text: Booked, and Tom will cover the harbour. You have nine days left after that.

- subject: Fee proposal for the hospital courtyard
  from: ann
  to: priya
  when: 11d 16:44
  text: I make it 46 days of work, or EUR 34,500. That assumes one round of consultation with the ward staff. Can I send it?
  replies:
    - from: priya
      when: 10d 08:19
      text: Hospitals never stop at one round. What did the hospice really cost us, against the estimate?
    - from: ann
      when: 10d 12:02
      text: We quoted 40 days and spent 53. So 56 days and EUR 42,000, with three rounds spelled out. Are you happy to sign that?

- subject: "Invitation: Studio design review"
  from: priya
  to: [ann, tom, greta]
  when: 5d 14:00
  text: The next review is on {workday+4}. Ann shows the tidal steps and Tom the library pergola. Pin up drawings, please; no slides.
  meeting:
    summary: Studio design review
    location: Model room
    day: workday+4
    at: "14:00"
    length: PT2H
    rule: FREQ=WEEKLY;INTERVAL=2;COUNT=6
    description: If you are away, join at https://meet.ternalder.example/design-review

- subject: The laser cutter has stopped
  from: tom
  when: 3d 16:20
  html: |
    <p>It stopped halfway through, and shows this:</p>
    <img src="cid:screenshot@ternalder.example">
    <p>Have you seen that before?</p>

- subject: New expenses policy
  from: greta
  to: [ann, tom, priya]
  when: 48d 09:10
  html: |
    <p>These limits apply from today. Send me receipts within <b>30 days</b>.</p>
    <table border="1">
    <tr><th>Expense</th><th>Limit</th></tr>
    <tr><td>Hotel</td><td>EUR 160 a night</td></tr>
    <tr><td>Meals</td><td>EUR 45 a day</td></tr>
    <tr><td>Own car</td><td>EUR 0.32 a kilometre</td></tr>
    <tr><td>Own bicycle</td><td>EUR 0.20 a kilometre</td></tr>
    </table>
    <p>The <a href="https://ternalder.example/expenses">claim form</a> is in the usual place.</p>

- subject: Two days missing from your timesheet
  from: greta
  when: 1d 09:05
  unread: true
  text: Ann, I am about to bill the Harbour Trust and you have fourteen hours with no project against them. Harbour or library?

- subject: The plotter is fixed
  folder: Trash
  from: greta
  to: [ann, tom]
  when: 21d 11:26
  text: The engineer found a scale ruler inside it. The owner may collect both halves from my desk.

- subject: We are shortlisted!
  from: priya
  to: [ann, tom, greta]
  when: 33d 12:15
  text: The hospice garden is in the last four for the Coastal Design Prize. The jury visits on {workday+30}. Cake in the kitchen now.

- subject: Studio closed for rewiring
  folder: Archive
  from: greta
  to: [ann, tom, priya]
  when: 88d 15:00
  text: The power will be off all day on {workday-80}, so the file server will be too. Copy what you need and work from home.

- subject: Notes from your annual review
  folder: Archive
  from: priya
  when: 105d 17:28
  text: |
    As we agreed:

    1. You become an associate once the harbour goes to tender.
    2. You have EUR 1,500 for training or a conference.
    3. You will hand more of the detailing to Tom, and not redraw it at night.

- subject: Reading for your first week
  from: ann
  to: noor
  draft: true
  when: 3d 21:10
  text: Dear Noor, we supply the boots, so just tell Greta your size. Rather than read, walk the North Quay at high tide and again at low, and

- subject: Pergola timber, oak or larch?
  from: tom
  when: 35d 10:37
  text: Oak is EUR 11,400 and larch EUR 7,900. I like the oak, but I am told that I always like the oak.
  replies:
    - from: ann
      when: 35d 11:52
      text: Larch. It is lighter, and oak would bleed tannin all over the pale paving. Will the saving pay for the irrigation?
    - from: tom
      when: 34d 09:14
      text: With EUR 600 to spare, which buys a weatherproof cupboard for the cushions. Drawing L-110 is updated.

- subject: Which projects made money
  from: greta
  to: [ann, priya]
  when: 52d 16:18
  text: You asked for estimated against actual days on the last four finished jobs. The pattern seems to be that we lose money whenever we like the client.
  files:
    - name: days-by-project.csv
      text: |
        project,estimated_days,actual_days,fee_eur
        Hospice garden,40,53,30000
        Supermarket car park,18,14,13500
        Gull Lane playground,22,29,16500
        Eastmere station forecourt,35,34,26250

- subject: Your conference budget
  from: priya
  when: 63d 08:42
  text: Of course you should speak at the Waterfront Forum. Charge the fare and the hotel to your training budget, and stay on for a couple of days to look at their riverside. Check with Marcus before you show any costs.

- subject: Site safety cards expire soon
  from: greta
  to: [ann, tom]
  when: 15d 10:03
  text: Both your cards run out on {day+45}, and no contractor will let you through the gate without one. The refresher is three hours online. Send me the certificate when you are done.

- subject: A letter from the hospice
  from: priya
  to: [ann, tom]
  when: 56d 17:49
  text: The matron writes that they wheeled a bed all the way to the pond last week, so that a retired angler could watch the fish. Remember the argument about making that path wider? I am glad you won it.

- subject: Volunteers for the roof garden
  from: helen
  when: 20d 12:26
  text: Seventeen readers have signed up to do the watering and weeding, and the oldest is 88. They would like a short lesson once the plants are in, mainly on which ones are the weeds.

- subject: Model of the tidal steps
  from: tom
  when: 7d 18:38
  text: The 1:50 model is finished, and it holds water. Pour in the blue jug for a neap tide and both jugs for a spring tide. I have photographed each stage for your talk.
