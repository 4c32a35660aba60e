# Ann's main project: a new promenade for Saltby harbour.
- subject: Harbour promenade, you have the job
  folder: Projects/Harbour
  from: marcus
  to: [ann, priya]
  when: 150d 16:05
  text: |
    Dear Ann and Priya,

    The trustees voted seven to one for your scheme. The tidal steps won it. The construction budget is capped at EUR 1,240,000, and the fish market must stay open throughout.
  replies:
    - from: ann
      when: 150d 17:20
      text: Wonderful news, Marcus, thank you. I will lead, with Tom Okafor on drawings. May I ask what worried the one trustee?
    - from: marcus
      when: 149d 08:47
      text: Parking. We lose 22 spaces on the North Quay and her family runs the chandlery. Find her two loading bays and you will have a friend for life.

- subject: Quay wall survey results
  folder: Projects/Harbour
  from: ingrid
  cc: tom
  when: 96d 11:32
  text: |
    Ann,

    The divers are out and the readings are attached. Most of the wall is sound, but there is a void behind section C, just where you have drawn the tree pits. I cannot sign off any extra load there.
  files:
    - name: quay-wall-survey.csv
      text: |
        section,from_m,to_m,condition,void_depth_mm,note
        A,0,60,good,0,repointing only
        B,60,140,fair,40,corroded ladder fixings
        C,140,185,poor,620,washout behind the old culvert
        D,185,260,good,0,no action
  replies:
    - from: ann
      when: 96d 13:10
      text: That is six of our fourteen trees. Can the void be filled, or do we have to move them?
    - from: ingrid
      when: 95d 09:02
      text: It needs grouting either way, about EUR 38,000. Even then I want the pits at least four metres back from the coping.
    - from: tom
      when: 94d 15:44
      text: Four metres works if we swap the trees and the cycle lane. The benches end up in the lee of the trees, which is better anyway.
    - from: ann
      when: 94d 16:30
      text: Decided, then. We grout section C and move the trees to the landward side. Tom, please issue that as revision D.

- subject: Granite or concrete for the promenade paving?
  folder: Projects/Harbour
  from: ann
  to: dev
  cc: marcus
  when: 62d 10:15
  text: |
    Hello Dev,

    Could you price 1,800 square metres three ways: new granite, reclaimed granite setts and concrete pavers? It has to take salt spray and a forklift from the fish market.
  replies:
    - from: dev
      when: 60d 07:58
      text: Prices attached. I would take the reclaimed setts. They came out of a tram depot and have already survived a century of worse than your forklift.
      files:
        - name: paving-quote.csv
          text: |
            material,eur_per_m2,area_m2,total_eur,lead_time_weeks
            new granite,168,1800,302400,14
            reclaimed granite setts,131,1800,235800,6
            concrete pavers,74,1800,133200,3
    - from: marcus
      when: 59d 12:21
      text: The trustees will ask why we should spend a hundred thousand more than concrete costs. And are setts not miserable in a wheelchair?
    - from: ann
      when: 59d 14:03
      text: Concrete would need replacing in about 25 years on that quay, and the granite will outlast us all. You are right about wheelchairs. Dev, can the setts be sawn flat along a three-metre route?
    - from: dev
      when: 58d 08:12
      text: Yes, sawn and flamed for grip. That adds EUR 14,200, which makes a round EUR 250,000 in all.
    - from: marcus
      when: 51d 17:36
      flagged: true
      text: The finance committee has approved reclaimed granite at EUR 250,000, on condition that the local access group tries a sample panel first.
    - from: ann
      when: 50d 09:05
      text: Thank you both. Dev, please lay the panel by the lifeboat station, and I will invite the access group.

- subject: Promenade lighting and the bat survey
  from: marcus
  cc: tom
  when: 9d 09:40
  text: |
    Ann,

    The ecologist has found pipistrelle bats roosting in the old ice house. She says our six-metre lighting columns will not get consent. What are the options?
  replies:
    - from: ann
      when: 8d 11:18
      text: We can use low amber bollards for forty metres either side of the ice house and dim them after 23:00. Tom is checking whether the steps would still be bright enough.
    - from: tom
      when: 6d 16:02
      text: They are, if we add a light strip under the handrail. Eleven bollards and the strip cost EUR 8,600 more than the columns they replace.
    - from: marcus
      when: 2d 08:55
      flagged: true
      text: Ann, can you confirm by {workday+3} that the EUR 8,600 fits within the contingency? I need it in writing for the trustees' papers.

- subject: Load calculations for the tidal steps
  from: ann
  to: ingrid
  when: 19d 10:26
  text: Ingrid, the tender package is complete apart from your calculations for the tidal steps. When can I have them?
  replies:
    - from: ingrid
      when: 18d 14:51
      text: Sorry, Ann. I am still waiting for the wave data from the harbour master. You will have them by {workday-10}.
    - from: ann
      when: 5d 09:12
      text: I have not seen them yet, and the tender goes out on {workday+9}. Could you send what you have, even if it is marked preliminary?

- subject: Planning application SB-4471, consent granted
  folder: Projects/Harbour
  from: planning
  when: 70d 12:00
  text: Your application for the North Quay has been approved with conditions. The decision notice is attached.
  files:
    - name: decision-SB-4471.pdf
      text: |
        Saltby Planning Office: decision notice SB-4471
        Promenade, tidal steps and planting at the North Quay

        Permission is GRANTED on these conditions:
        1. No piling before 08:00 or after 17:00.
        2. The cast-iron mooring rings shall be retained.
        3. Lighting needs separate consent, after a bat survey.
        4. Two loading bays shall be kept beside the chandlery.

- subject: Notes from the public consultation
  folder: Projects/Harbour
  from: tom
  when: 118d 20:14
  text: Eighty-three people came and we ran out of biscuits. I have typed up the sticky notes.
  files:
    - name: consultation-notes.txt
      text: |
        Public consultation, Fishermen's Hall

        Most wanted: somewhere to sit out of the wind (31), a drinking fountain (17), a spot for crabbing (12).
        Most feared: lost parking (24), gulls at the bins (15), algae on the steps (9).
        The swimming club asks for a ladder and hooks for towels.

- subject: "Fwd: Sample panel is ready"
  folder: Projects/Harbour
  from: marcus
  when: 36d 10:09
  text: Dev sent this to me alone, but I think it is for you. Note the part about the joints.
  forwarded:
    subject: Sample panel is ready
    from: dev
    to: marcus
    when: 37d 15:30
    text: The panel is down by the lifeboat station. The left half has 6 mm joints and the right half 10 mm. Keep vehicles off until the lime mortar has had a week to cure.

- subject: Access group verdict on the setts
  folder: Projects/Harbour
  from: ann
  to: [marcus, dev]
  when: 27d 15:48
  text: Five members tried the panel wet and dry, three of them in wheelchairs. All preferred the 6 mm joints. They also asked for a contrasting edge on the steps, which I have added. Dev, you can reserve the stone.

- subject: "Invitation: Harbour site walk at low tide"
  from: marcus
  to: [ann, tom, ingrid]
  when: 3d 13:25
  text: Let us mark out the steps on {workday+6}, while the foreshore is dry. Bring boots. I have hard hats.
  meeting: {summary: Harbour site walk, location: "Lifeboat station, North Quay", day: workday+6, at: "09:30", length: PT90M}

- subject: Contingency, where we stand
  from: ann
  to: marcus
  draft: true
  when: 1d 17:42
  text: |
    Marcus,

    Of the EUR 62,000 contingency, grouting the quay wall took 38,000 and sawing the setts 14,200. That leaves 9,800, so the lighting fits, but only just. Before you tell the trustees

- subject: Fish market deliveries during the works
  from: marcus
  cc: tom
  when: 42d 07:44
  text: The fishmongers have seen the phasing plan and are not happy. Phase two fences off their only lorry access, and the catch is landed at five in the morning.
  replies:
    - from: tom
      when: 42d 11:20
      text: We could split phase two and keep a four-metre lane open on one side at a time. It adds about three weeks.
    - from: ann
      when: 41d 09:03
      text: Three weeks is better than a closed market. Marcus, could I meet them on the quay and watch a delivery before we redraw anything?
    - from: marcus
      when: 39d 16:27
      text: They were impressed that you turned up at five. They accept the split, provided the ice lorry can turn without reversing past the café.

- subject: Setts reserved, deposit needed
  from: dev
  cc: marcus
  when: 25d 07:21
  text: I have put 1,800 square metres aside, with five per cent extra for breakages. I can hold the price until {day+35}. After that I need a deposit of ten per cent, as someone else is asking about them.

- subject: Something odd in the old culvert
  from: ingrid
  when: 49d 13:56
  text: Our camera has found a ship's cannon in the culvert behind section C, apparently once used as a bollard. It will not delay the grouting. The museum does not want it. Do you?
  replies:
    - from: ann
      when: 49d 14:09
      text: Of course I want it. It can stand at the top of the steps, muzzle down, and be a bollard again.
