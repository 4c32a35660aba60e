# A fortnightly newsletter, then a mailing list.
- subject: "Field Notes: The bench test"
  folder: Archive
  from: notes
  when: 156d 07:00
  html: |
    <h1>The bench test</h1>
    <p>We watched twelve benches in one square for a week. The busiest had a wall behind it and a view of the bakery queue. The one facing the sculpture was used twice, once by a pigeon.</p>
    <p><a href="https://fieldnotes.example/benches">See the map</a></p>

- subject: "Field Notes: Follow the mud"
  folder: Archive
  from: notes
  when: 142d 07:00
  html: |
    <h1>Follow the mud</h1>
    <p>A desire path is a free survey. One college in our postbag waited a year before paving its new lawn, then laid brick wherever the grass had died. It needed a third less path than the plan showed.</p>

- subject: "Field Notes: What a street tree wants"
  folder: Archive
  from: notes
  when: 128d 07:00
  html: |
    <h1>What a street tree wants</h1>
    <ol><li>More soil than you have budgeted for.</li><li>Water for its first three years.</li><li>To be left alone by people with strimmers.</li></ol>
    <p>A small tree in a big pit soon overtakes a big tree in a small one.</p>

- subject: "Field Notes: The square that floods on purpose"
  folder: Archive
  from: notes
  when: 114d 07:00
  html: |
    <h1>The square that floods on purpose</h1>
    <p>On most days it is a sunken basketball court. In a cloudburst it holds the rain from forty roofs and lets it go overnight. The caretaker's one complaint is that nobody gave him a tap to hose off the silt.</p>

- subject: "Field Notes: In praise of darkness"
  folder: Archive
  from: notes
  when: 100d 07:00
  html: |
    <h1>In praise of darkness</h1>
    <p>Brighter does not always feel safer, because glare makes the shadows deeper. A canal town swapped its floodlights for low, warm lamps. Evening walkers came back, and so did the moths and bats.</p>

- subject: "Field Notes: Shade, measured"
  folder: Archive
  from: notes
  when: 86d 07:00
  html: |
    <h1>Shade, measured</h1>
    <p>A reader took a thermometer to one car park on one hot afternoon.</p>
    <table><tr><th>Surface</th><th>In sun</th><th>Under a tree</th></tr>
    <tr><td>Asphalt</td><td>54 °C</td><td>31 °C</td></tr>
    <tr><td>Pale gravel</td><td>43 °C</td><td>29 °C</td></tr>
    <tr><td>Grass</td><td>33 °C</td><td>26 °C</td></tr></table>

- subject: "Field Notes: Playgrounds without a catalogue"
  folder: Archive
  from: notes
  when: 72d 07:00
  html: |
    <h1>Playgrounds without a catalogue</h1>
    <p>Give children a pump, a slope and a heap of sand, and they stay until dark. We talk to an inspector who thinks most playgrounds are too dull to be safe: bored children climb the fence instead.</p>

- subject: "Field Notes: Who pays for the weeding?"
  from: notes
  when: 58d 07:00
  html: |
    <h1>Who pays for the weeding?</h1>
    <p>Grants build parks and nobody funds year six. Three towns explain how they pay for maintenance: an endowment, the rent from a kiosk, and a flock of sheep.</p>
    <p><a href="https://fieldnotes.example/maintenance">Read the interviews</a></p>

- subject: "Field Notes: A second life for stone"
  from: notes
  when: 44d 07:00
  html: |
    <h1>A second life for stone</h1>
    <p>Before you buy salvaged paving, ask the yard three things.</p>
    <ul><li>Did it all come from one site?</li><li>Has it been sorted by depth?</li><li>Who pays for the pieces stained with tar?</li></ul>

- subject: "Field Notes: The sound of a fountain"
  from: notes
  when: 30d 07:00
  html: |
    <h1>The sound of a fountain</h1>
    <p>Water does not cancel traffic noise, but it gives the ear something better to do. Many small trickles work better than one tall jet, and they belong beside the seats rather than beside the road.</p>

- subject: "Field Notes: Rock pools by design"
  from: notes
  when: 16d 07:00
  unread: true
  html: |
    <h1>Rock pools by design</h1>
    <p>A smooth sea wall is a desert. One ferry port bolted on sixty concrete basins and let the tide do the planting. Two years on, the local school has counted 28 species in them.</p>

- subject: "Field Notes: The toilet question"
  from: notes
  when: 2d 07:00
  unread: true
  html: |
    <h1>The toilet question</h1>
    <p>Ask older people why they do not use the park and the answer is seldom the planting. This issue maps how far you can walk in five towns while staying ten minutes from an open public toilet.</p>
    <p><a href="https://fieldnotes.example/toilets">Add your town</a></p>

- subject: "[raingardens] Plants that survive road salt?"
  from: yusuf
  to: list
  when: 41d 09:18
  text: Our roadside beds lose half their plants after every gritting season. What has really worked for you?
  replies:
    - from: ann
      when: 41d 12:36
      text: Borrow from the coast. Sea thrift, sea kale and blue lyme grass all shrug it off, though the grass needs a root barrier.
    - from: bridget
      when: 40d 08:07
      text: Look at the inlet too. We fitted a small gate that sends the saltiest meltwater past the bed, and our losses fell to one in ten.
    - from: yusuf
      when: 38d 17:29
      text: Thank you both. I will try the thrift in two beds and the gate in two others, and report back.

- subject: "[raingardens] Standing water after three days"
  from: callum
  to: list
  when: 15d 14:22
  text: My first rain garden has turned into a pond. The infiltration test was fine before construction. What did I do wrong?
  replies:
    - from: bridget
      when: 15d 15:10
      text: Did the digger stand in the hole? Nine times out of ten the base has been compacted. Push a steel rod in and see where it stops.
    - from: callum
      when: 12d 18:03
      text: It stops dead at 40 cm, and the site photos show the digger parked there for a week. The contractor is coming back to break it up.

- subject: "[raingardens] Template for a maintenance plan"
  from: bridget
  to: list
  when: 6d 10:41
  unread: true
  text: Several people asked for the one-page plan that we give to caretakers. Use it as you like.
  files:
    - name: maintenance-plan.txt
      text: |
        After each storm: clear leaves and litter from the inlet.
        Monthly: pull out tree seedlings and check the overflow grate.
        Yearly: empty the silt trap, cut back the grasses, top up the mulch.
        Never: fertiliser, weedkiller or parking.

- subject: "[raingardens] Site visit, two places left"
  from: yusuf
  to: list
  when: 53d 16:15
  text: We are touring the swales at the Eastmere bus depot on {workday-46}. Write to me off the list if you want to come. Rain would be ideal.

# Two that Ann never opens.
- subject: "Granite setts: 15% off by the pallet"
  from: paving
  when: 83d 08:00
  unread: true
  html: |
    <p>Silver grey and buff, sawn or cropped. The offer runs until the yard is clear.</p>

- subject: "New in the yard: reclaimed York stone"
  from: paving
  when: 51d 08:00
  unread: true
  html: |
    <p>Forty square metres from a mill floor, with every scuff included.</p>

- subject: "Last call for our kerb sale"
  from: paving
  when: 12d 08:00
  unread: true
  html: |
    <p>Straight, radius and dropper kerbs, all reduced for one more week.</p>

- subject: "Five habits of a tidy drawing office"
  from: webinars
  when: 66d 09:30
  unread: true
  html: |
    <p>Habit one: name your layers before lunch. The other four are in our free webinar.</p>

- subject: "Are you charging enough for revisions?"
  from: webinars
  when: 37d 09:30
  unread: true
  html: |
    <p>Our survey of small studios says no. Join the panel to hear what the others charge.</p>

- subject: "Your seat is waiting"
  from: webinars
  when: 9d 09:30
  unread: true
  html: |
    <p>Only a few hundred places are left at our talk on timesheets.</p>
