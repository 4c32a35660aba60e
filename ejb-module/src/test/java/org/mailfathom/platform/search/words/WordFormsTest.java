package org.mailfathom.platform.search.words;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which words find a text, and which do not. */
class WordFormsTest {
    private static final String ENGLISH =
            "We have seen all of it, and it is the best that we could do for you in the time. ";

    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            Anbei die Stromrechnung für Februar | Rechnung Rechnungen Strom Stromrechnungen | Rechner
            Die Jahresstromrechnung und die Mietverträge sind da | Stromrechnung Rechnung Vertrag Mietvertrag Miete Verträge | Trage
            Die Mietvertraege sind in der Post | Vertrag Mietverträge |
            Ihr Zahnarzttermin und die Nebenkostenabrechnung | Termin Arzt Zahnarzt Abrechnung Nebenkosten Kosten |
            Ihre Vodafonerechnung und der Kontoauszug | Rechnung Konto Auszug Auszüge |
            Die Krankenversicherungsbeiträge für die Büroeinrichtung | Versicherung Beitrag Krankenversicherung Büro Einrichtung |
            Die Strom-Rechnung ist da | Stromrechnung Rechnungen |
            Mit freundlichen Grüßen und bis zum nächsten Beispiel | Gruß Gruesse | Freund Spiel
            Stromrechnung | Rechnung |
            Mietvertrag anbei | Vertrag |
            HÄUSER UND GÄRTEN | Haus Garten Haeuser |
            Je vous envoie l'attestation et les factures payées de l’hôtel | attestations facture payer payé hotels |
            Les journaux qu'elle a envoyés aux sociétés | journal envoyer societe |
            Factures jointes | facture joint |
            Le envío las facturas y las reservaciones de los hoteles | factura reservación reservacion hotel |
            Las reuniones y las luces fueron canceladas | reunión reunion luz cancelar |
            Contratos firmados | contrato firmar |
            Seguem as informações, os cartões e os papéis das viagens | informação informacao cartão papel viagem |
            Ecco le fatture dell'ordine e i pagamenti | fattura ordini pagamento |
            Fatture allegate | fattura |
            Hierbij de facturen en de afspraken voor het huis | factuur afspraak |
            Här är fakturan och avtalen för bilarna | faktura fakturor avtal bil |
            Her er regningerne og aftalen til Søren | regning aftale Soeren Soren |
            Jeg har ikke fått fakturaene og avtalen | faktura avtale |
            Laskut ja sopimukset ovat talossa | lasku talo |
            A számlákat és a szerződést nem kaptam meg | számla szerződés |
            Posílám vám faktury a smlouvy k objednávkám | faktura smlouva objednávka |
            Vă trimit facturile și contractul pentru luna mai | factura contract |
            Faturalarınızı ve sözleşmeleri ekte gönderiyorum | fatura faturalar faturası sözleşme sozlesme |
            İSTANBUL'daki toplantıda ürünlerin kitabı ve ödemesi | istanbul Istanbul toplantı TOPLANTI ürün kitap ödeme | toplam
            Faturanız ektedir | fatura |
            Siparişiniz kargoya verildi | sipariş kargo |
            Отправляю копию договора и новый счёт | договор договоры договоров копия новая счет счета |
            Оплата счетов за поставки по новой цене | оплату счёт поставка новый цена |
            Надсилаю копії договорів і рахунки | договори договору рахунками |
            Изпращам ви фактурата и договорите, които са за вас | фактура договор |
            أرسلت لك الفاتورة والعقود إلى الوزارة | فاتورة فاتوره الفاتورة عقود وزارة ارسلت |
            نذكركم بفاتورتكم وبالاجتماعات للشركة | فاتورة الفاتورة اجتماع إجتماع شركة |
            الفَاتُورَةُ الجديـــدة للبقاء | فاتورة جديد | لقاء
            کتاب‌ها و فاکتورها را برای شما فرستادم | کتاب فاکتور كتاب |
            מצורפות החשבוניות והחוזים מהבנק | חשבונית החשבונית חוזה בנק הבנק |
            תודה על הזמנתכם ועל המסמכים לדירות | הזמנה הזמנות מסמך דירה |
            הַחֶשְׁבּוֹנִית נשלחה בזמן | חשבונית חשבוניות | הזמנה
            Σας στέλνω τα τιμολόγια των πελατών | τιμολόγιο ΤΙΜΟΛΟΓΙΟ πελάτης |
            किताबें भेज दी हैं | किताब |
            The corn is in the market, and Peter has a plan for the car | corns markets plans | corner mark pet planet carro
            The poet and the blue van | | pot blu
            """)
    void aWordFindsItsForms(String text, String found, String missed) {
        IndexedText indexed = IndexedText.of(text);

        assertThat(wordsOf(found).filter(word -> !indexed.hasAFormOf(word))).isEmpty();
        assertThat(wordsOf(found).filter(word -> !isMarkedIn(text, word))).isEmpty();
        assertThat(wordsOf(missed).filter(indexed::hasAFormOf)).isEmpty();
    }

    @Test
    void eachLineOfAMixedTextHasItsOwnLanguage() {
        IndexedText mixed = IndexedText.of(ENGLISH + "The corn is sold.\nHier ist der Mietvertrag mit den Zusätzen.\n"
                + "Ecco le fatture per il mese di marzo. Копия договора. " + ENGLISH);

        assertThat(List.of("Vertrag", "Zusatz", "fattura", "договор", "times")).allMatch(mixed::hasAFormOf);
        assertThat(mixed.hasAFormOf("corner")).isFalse();
    }

    @Test
    void aForeignLineIsFoundFarIntoAnEnglishText() {
        for (String line :
                List.of("Fatture 2024-0042 e 2024-0043 per il mese di marzo", "Fatture già pagate perché è tardi")) {
            IndexedText mixed =
                    IndexedText.of(ENGLISH.repeat(3) + "The corn\n" + line + ". " + ENGLISH + "The market is up.");

            assertThat(mixed.hasAFormOf("fattura")).as(line).isTrue();
            assertThat(List.of("corner", "mark")).noneMatch(mixed::hasAFormOf);
        }
    }

    @Test
    void aLineGetsItsStemsWhateverStandsBeforeIt() {
        List<String> pieces = List.of(
                "030 1234 5678", "Müller", "東京", "é", "\u0301", "\n", ". ", " ", "-", "!", "de la ", "😀", "PK-2207");
        var random = new Random(9);
        for (int round = 0; round < 300; round++) {
            String noise = random.ints(random.nextInt(12), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(joining());
            IndexedText text = IndexedText.of(
                    ENGLISH.repeat(round % 2 * 5) + noise + "\nFatture per il mese di marzo, договора\n" + noise);

            assertThat(List.of("fattura", "договор")).as(noise).allMatch(text::hasAFormOf);
        }
    }

    @Test
    void aFewForeignWordsAreFoundBesideEnglishOnes() {
        assertThat(IndexedText.of("Fatture allegate\n\nSent from my iPhone").hasAFormOf("fattura"))
                .isTrue();
        assertThat(List.of("Rechnung", "Vertrag"))
                .allMatch(IndexedText.of(ENGLISH + "Here are the Stromrechnungen and the Mietverträge.")::hasAFormOf);
    }

    @Test
    void anEnglishTextGetsNoOtherStems() {
        assertThat(IndexedText.of("Peter Miller\npeter@de.example.com\n" + ENGLISH
                                + "\nsee www.la.example.com/en/de\nPlanet")
                        .stems())
                .noneMatch(stem -> stem.contains("~"));
    }

    /** Whatever language a line is taken for, rightly or not, no word of it is lost. */
    @Test
    void everyWordFindsItself() {
        List<String> words = WordTokenizer.of(
                "de la und die ve bir och är the of i y l ılık Straße œuvre señor 東 x2 и не й في من ال و של ה και है"
                        + " rechnungen facturas running aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa reisreisreisreisreisreisreisreisreisreis");
        var random = new Random(6);
        for (int round = 0; round < 300; round++) {
            List<String> line = random.ints(1 + random.nextInt(8), 0, words.size())
                    .mapToObj(words::get)
                    .toList();

            assertThat(line).allMatch(IndexedText.of(String.join(" ", line))::hasAFormOf);
        }
    }

    /** The parts of a word with a hyphen are marked by other means. */
    private static boolean isMarkedIn(String text, String typed) {
        var matcher = new FormMatcher(List.of(
                new QueryWords(List.of(typed)).formsOf(WordTokenizer.of(typed).getFirst())));
        String joined = text.replace("-", "");
        for (var word = new WordTokenizer(joined); word.next(); ) {
            if (matcher.of(word, joined, word.start()) != null) {
                return true;
            }
        }
        return false;
    }

    private static Stream<String> wordsOf(String list) {
        return Splitter.on(' ').omitEmptyStrings().splitToStream(Strings.nullToEmpty(list));
    }
}
