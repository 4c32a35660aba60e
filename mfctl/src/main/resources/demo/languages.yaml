# Suppliers, colleagues and friends who write in their own languages.
- subject: Angebot über 14 Schwarzkiefern für die Hafenpromenade
  folder: Projects/Harbour
  from: katrin
  when: 55d 08:26
  text: |
    Sehr geehrte Frau Example,

    gern bieten wir Ihnen 14 Schwarzkiefern an, viermal verpflanzt und etwa vier Meter hoch, zu je 1.180 Euro einschließlich Lieferung. Die Bäume sind an der Küste gewachsen und vertragen Wind und Salz.

    Mit freundlichen Grüßen
  replies:
    - from: ann
      when: 54d 10:11
      text: Liebe Frau Vößler, vielen Dank! Könnten Sie die Bäume für uns reservieren? Ich würde sie gern selbst aussuchen, am liebsten etwas schief gewachsene.
    - from: katrin
      when: 53d 07:49
      text: Sehr gern, die Reservierung gilt für sechs Monate. Schiefe Kiefern haben wir reichlich, die will sonst niemand. Bringen Sie bitte Gummistiefel mit.

- subject: Photos du jardin pour notre revue
  from: elodie
  when: 18d 11:07
  text: |
    Chère Ann,

    Nous préparons un numéro sur les jardins de soin et aimerions y présenter celui que vous avez créé pour la maison de soins palliatifs. Auriez-vous trois ou quatre photos en haute définition ?

    Bien à vous,
    Élodie
  replies:
    - from: ann
      when: 17d 09:38
      text: Chère Élodie, avec plaisir. Je dois d'abord obtenir l'accord de l'établissement, car on voit des résidents sur certaines images.
    - from: elodie
      when: 5d 15:14
      unread: true
      text: Bien sûr. Avez-vous eu leur réponse ? Nous bouclons dans quinze jours, et des vues sans personne nous conviendraient très bien aussi.

- subject: Visita de nuestros estudiantes al puerto
  from: javier
  when: 26d 12:33
  text: |
    Hola, Ann:

    El próximo semestre viajaré a Saltby con dieciocho estudiantes de paisajismo. ¿Podrías enseñarnos el paseo marítimo? Les interesa sobre todo cómo habéis previsto la subida del nivel del mar.

    Un abrazo,
    Javier
  replies:
    - from: ann
      when: 25d 08:58
      text: ¡Claro que sí, Javier! Para entonces estaremos en obras, así que tendrán que entrar en dos grupos y con casco. Avísame cuando tengas las fechas.

- subject: Ławki z drewna z odzysku
  from: lucja
  when: 37d 13:20
  text: |
    Dzień dobry, Pani Anno,

    pytała Pani o ławki z naszego nabrzeża. Zrobiliśmy je z dębowych pali ze starego mola. Po pięciu latach drewno zszarzało, ale żadna deska nie pękła. Radzę tylko użyć śrub ze stali kwasoodpornej, bo zwykłe szybko zardzewiały.

    Pozdrawiam serdecznie
    Łucja Wróblewska

- subject: Семена и привет от бывшей соседки
  from: irina
  when: 46d 19:52
  text: |
    Дорогая Энн!

    Мы наконец устроились на новом месте, и у нас теперь есть теплица. Отправила тебе семена тех самых чёрных помидоров, которые так понравились Мие. Перед посадкой замочи их на ночь. Как там наш огород без меня?

    Обнимаю,
    Ирина

- subject: 屋上庭園の軽量土壌について
  folder: Projects/Library
  from: haruka
  when: 98d 02:15
  text: |
    アン様

    お世話になっております。みなと庭園の森田です。

    図書館の屋上庭園についてですが、弊社では軽石を混ぜた軽量土壌を使っております。樹木を植える場所は、深さを六十センチ以上確保してください。風が強いため、根鉢を地中で固定することをおすすめします。

    どうぞよろしくお願いいたします。

- subject: 关于滨江公园设计交流的邀请
  from: wei
  when: 7d 03:40
  unread: true
  text: |
    Ann 女士：

    您好！我们正在设计一座滨江湿地公园，对贵事务所的潮汐台阶方案很感兴趣。不知您下个月是否方便参加一次线上交流？我们特别想了解台阶的防滑处理和后期维护费用。

    期待您的回复。
    陈薇

- subject: سؤال عن ري الحدائق بمياه الأمطار
  from: layla
  when: 32d 08:14
  text: |
    عزيزتي آن،

    سعدت بالحديث معك في الندوة. نعمل حاليًا على تصميم حديقة لمدرسة في عمّان، ونريد جمع مياه الأمطار من السطح لري أشجار الزيتون. هل يمكنك أن ترسلي لي طريقة حساب حجم الخزان؟

    مع أطيب التحيات،
    ليلى
