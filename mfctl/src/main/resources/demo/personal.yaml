# Ann lives with Sam, their daughter Mia and a dog called Biscuit.
- subject: Mum's 70th
  from: ben
  cc: sam
  when: 47d 20:41
  text: She says she wants no fuss, which we both know is a trap. Party or a few days away?
  replies:
    - from: ann
      when: 47d 21:15
      text: Away. She has talked about Heron Lake ever since Dad took her there. We need a cottage for seven, with a bedroom downstairs because of her knee.
    - from: ben
      when: 45d 19:02
      text: Boathouse Cottage sleeps eight and is free from {day+38} to {day+42}. It is EUR 840 and takes dogs.
    - from: sam
      when: 45d 19:30
      text: Book it. I will do the cake. Lemon, unless anyone objects in writing.
    - from: ann
      when: 44d 07:48
      text: Yes, book it, and we will split it down the middle. I will make the photo album.
    - from: ben
      when: 3d 22:06
      flagged: true
      text: I have now paid in full, so your half is EUR 420. And how is the album going? I have a shoebox of slides, if you want them. Do you?

- subject: Boiler losing pressure at 14 Ropewalk
  from: ann
  to: owen
  when: 22d 07:35
  text: Dear Owen, the boiler shows fault F22 and we have to top it up every morning to get hot water. Could you send someone?
  replies:
    - from: owen
      when: 21d 10:12
      text: Sorry to hear it. Our plumber can come on {workday-18} between 08:00 and 12:00. Will anyone be in?
    - from: ann
      when: 21d 10:40
      text: Sam will. The dog is loud but harmless.
    - from: owen
      when: 14d 15:55
      text: The plumber says the expansion vessel has failed. Given the boiler's age, I have asked the owner whether to repair or replace it.
    - from: ann
      when: 6d 08:04
      text: Owen, it has been more than two weeks, and now it cuts out in the middle of a shower. Has the owner decided? Please give me a date.

- subject: Dinner, finally?
  from: clara
  when: 12d 13:14
  text: I have not seen you since you married that harbour. There is a new Georgian place on Net Street. Say yes.
  replies:
    - from: ann
      when: 12d 18:50
      text: Yes! How about {day+5}? Sam can do bedtime.
    - from: clara
      when: 11d 09:27
      text: Table for two at 19:30, under Whitlow. I have news, and no, I am not putting it in an email.
    - from: ann
      when: 11d 09:33
      text: You cannot do that to a person. I will bring back your tent.

- subject: Gran's apple cake
  folder: Archive
  from: ann
  to: mum
  when: 76d 17:12
  text: Mum, Mia has to bring a family recipe to school. Do you still have Gran's apple cake?
  replies:
    - from: mum
      when: 76d 19:45
      text: |
        It was never written down, love. Rub 125 g butter into 250 g flour with two teaspoons of baking powder. Add 125 g brown sugar, two eggs and three sour apples in chunks. Bake for 45 minutes at 180.

        The secret is a pinch of cardamom. Do not tell your aunt.
    - from: ann
      when: 73d 20:20
      text: Made it twice, because Biscuit got the first one off the table. It tastes just like hers.

- subject: My knee
  from: mum
  when: 2d 11:18
  unread: true
  text: The physiotherapist is pleased with me and I walked to the post office without the stick. Your brother is being very odd about my birthday. Do you know anything?

- subject: Class trip to the seal sanctuary, consent needed
  from: school
  to: [ann, sam]
  when: 4d 14:30
  flagged: true
  html: |
    <p>Dear parents and carers,</p>
    <p>Puffin Class visits the seal sanctuary on {workday+22}. Please <a href="https://gulllane.example/consent">give consent</a> and pay EUR 12 by <b>{workday+7}</b>. Your child will need:</p>
    <ul><li>a packed lunch, with no nuts</li><li>a waterproof coat</li><li>shoes that can get muddy</li></ul>

- subject: "Invitation: Parents' evening for Mia"
  from: school
  to: [ann, sam]
  when: 8d 12:10
  text: Your appointment with Mr Osei is on {workday+10}. Please use the side gate and allow time to look through Mia's books.
  meeting: {summary: Parents' evening with Mr Osei, location: "Gull Lane Primary, room 4", day: workday+10, at: "17:15", length: PT15M}

- subject: Lost property goes to charity soon
  folder: Trash
  from: school
  when: 26d 13:00
  text: We have 34 jumpers, nine water bottles and one trombone. Anything not claimed within a week will be given away.

- subject: Spare key
  from: sam
  when: 3h
  unread: true
  text: I have locked myself out again. Maud has let me in with the spare, so no need to rush home. Could you pick up dog food and a thank-you for Maud?

- subject: Household budget, be brave
  from: sam
  when: 29d 21:37
  text: I added up a typical month. If we keep this up, we will have the deposit for a house in a little over two years.
  files:
    - name: household-budget.csv
      text: |
        item,eur_per_month
        rent,1350
        groceries,620
        after-school club,210
        energy,105
        dog,85
        savings for the deposit,700

- subject: Mia's swimming lesson has moved
  folder: Archive
  from: sam
  when: 57d 12:24
  text: She has gone up to stage 4, which starts at 16:45 in the big pool. She wants you to know that she fetched the brick from the bottom.

- subject: Concert programme and an alto question
  from: choir
  when: 17d 19:08
  text: The concert is on {day+27} at St Brannock's, with the Fauré Requiem and three sea shanties. Ann, would you take the alto verse in the second shanty?
  replies:
    - from: ann
      when: 16d 21:02
      text: Terrified, but yes. I will be abroad for one of the rehearsals. Is there a recording I can practise with?
    - from: choir
      when: 15d 08:44
      text: There is one at https://saltbysingers.example/practice with me singing your line, for which I apologise. Concert dress is black with something blue.

- subject: Plot 17, the shed and the padlock
  from: allotment
  when: 39d 10:50
  text: The committee has approved your shed, provided it stays under 2.1 metres. The gate padlock has been changed, and your new key is with me. Rent for the plot stays at EUR 48 a year.

- subject: Spare rhubarb crowns
  from: ann
  to: allotment
  when: 31d 18:16
  text: Maud, the shed is going where the rhubarb was, so I have four crowns looking for a home. They are in the barrow by the water butt, for whoever wants them.

- subject: Photos from the coast path
  folder: Archive
  from: clara
  when: 140d 21:19
  text: All 62 kilometres are at https://photos.example.com/coast-path, including you arguing with the goat. Keep the tent until it has dried out.

- subject: Can I borrow the roof box?
  folder: Archive
  from: ben
  when: 101d 08:29
  text: The twins now travel with more luggage than an orchestra. Back within a fortnight, honest.
  replies:
    - from: ann
      when: 101d 12:55
      text: It is in the cellar behind the paint, with the key taped inside the lid. You said a fortnight about my drill, too.

- subject: Piano lessons for Mia?
  from: sam
  when: 19d 12:47
  text: She has asked three times now, which is a record. Felix knows a teacher on Net Street who charges EUR 22 for half an hour. The snag is that we have no piano.
  replies:
    - from: ann
      when: 19d 13:30
      text: Let us rent a keyboard for one term and see. Remember the recorder.
    - from: sam
      when: 18d 17:08
      text: Rented, for EUR 15 a month, with headphones. Her trial lesson is on {workday+8} at 16:00.

- subject: Rent review for 14 Ropewalk
  from: owen
  to: [ann, sam]
  when: 54d 11:35
  text: Your tenancy renews on {day+60}. The owner proposes to raise the rent from EUR 1,350 to EUR 1,395 a month. If you would rather leave, we need one month's notice in writing.

- subject: Found your father's sketchbooks
  from: mum
  when: 38d 15:52
  text: There were eleven of them in the loft, behind the water tank. They are mostly boats, but there is one of you asleep in a wheelbarrow. You should have them. I cannot think why you want all my photo albums as well.

- subject: Half marathon, sponsor me
  from: ben
  to: [ann, sam, mum]
  when: 30d 20:17
  text: In a weak moment I entered the Eastmere half on {day+52}, in aid of the lifeboat. The page is https://giving.example.com/ben-runs. Double your money if I finish without walking.

- subject: Book club, your turn to choose
  from: clara
  when: 21d 21:44
  text: We meet at mine on {day+24}. The others have asked me to say, with love, that it should be under 300 pages and not about drainage.

- subject: Working party at the allotments
  from: allotment
  when: 10d 09:29
  text: We are clearing the ditch and mending the fence on {day+9}, from ten. Bring gloves, and I will bring soup. Your rhubarb went to plot 4, who send their thanks.

- subject: Could you talk to Puffin Class about your job?
  from: school
  when: 27d 15:12
  text: Mia has told everyone that you are building stairs into the sea, and Mr Osei is getting questions he cannot answer. Could you spare twenty minutes one afternoon?
  replies:
    - from: ann
      when: 26d 08:21
      text: Happily, any afternoon after {day+17}. May I bring a tray of sand and a jug of water? It will be a little messy.
    - from: school
      when: 25d 10:06
      text: Mr Osei says the messier the better. We have put you down for {workday+32} at 14:00. Please sign in at the office.

- subject: Rehearsals move to the Fishermen's Hall
  from: choir
  when: 36d 18:33
  text: The church roof is being mended, so we rehearse in the hall until the concert. It is the same time, 19:30, but use the door by the ice house. Please bring a pencil and your own mug.
