package org.mailfathom.mail.contacts.files;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.io.ByteSource;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.apache.commons.csv.CSVFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.mail.ContactId;
import org.mailfathom.mail.contacts.Contact;
import org.mailfathom.mail.contacts.ContactData;
import org.mailfathom.mail.contacts.ContactTagsAndFields;

class ContactFileTest {
    private static final String CLEAN =
            "Name,Email,Tags,City\nZoë Berg,zoe@example.com,choir,Malmö\n\"Li, Wei\",wei@example.com,,\n";

    private static ContactFile read(String text) throws IOException {
        return ContactFile.read(ByteSource.wrap(text.getBytes(UTF_8)));
    }

    private static List<ContactData> peopleOf(ContactFile file) {
        assertThat(file.badRows()).isEmpty();
        return file.entries().stream().map(ContactFile.Entry::person).toList();
    }

    static Stream<byte[]> theSameAsPeopleSaveIt() {
        String semicolons = "Name;Email;Tags;City\nZoë Berg;zoe@example.com;choir;Malmö\nLi, Wei;wei@example.com;;\n";
        return Stream.concat(
                Stream.of(
                                semicolons,
                                "sep=;\n" + semicolons.replace("\n", "\r\n"),
                                semicolons.replace(';', '\t').replace('\n', '\r'),
                                "\uFEFF" + CLEAN,
                                CLEAN.replace("Name,Email,Tags,City", " NAME , e-mail address ,TAGS,city,,"),
                                "Members of 2026\n,,,\n\n"
                                        + CLEAN.replace("Malmö\n", "Malmö\n\n,,,\n")
                                                .strip(),
                                "Email\n" + CLEAN,
                                CLEAN.replace("zoe@example.com", " Zoë <zoe@example.com> "),
                                """
                                {"displayName": "Zoë Berg", "addresses": ["zoe@example.com"], "tags": ["choir"], "fields": {"City": "Malmö"}}

                                {"NAME": "Li, Wei", "email": "wei@example.com", "city": null}""")
                        .map(text -> text.getBytes(UTF_8)),
                Stream.of(("\uFEFF" + CLEAN).getBytes(StandardCharsets.UTF_16LE)));
    }

    @ParameterizedTest
    @MethodSource("theSameAsPeopleSaveIt")
    void aFileAsPeopleSaveItReadsLikeTheCleanOne(byte[] saved) throws IOException {
        assertThat(peopleOf(ContactFile.read(ByteSource.wrap(saved))))
                .hasSize(2)
                .isEqualTo(peopleOf(read(CLEAN)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "First Name,Middle Name,Last Name,Photo,Labels,E-mail 1 - Label,E-mail 1 - Value\nZoë,,Berg,https://x.example,choir ::: * myContacts,* Home,zoe@example.com ::: z@example.net",
                "First Name,Last Name,Birthday,Categories,E-mail Address,E-mail Type,E-mail Display Name,E-mail 2 Address,Gender,Priority,Private\nZoë,Berg,0/0/00,choir,zoe@example.com,SMTP,Z,z@example.net,Unspecified,Normal,False",
                "BEGIN:VCARD\nVERSION:2.1\nN;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:Berg;Zo=C3=AB\nEMAIL:z@example.net\nEMAIL;PREF;HOME:zoe@example.com\nCATEGORIES:choir\nEND:VCARD",
                "begin:vcard\nversion:4.0\nfn:Zoë\n  Berg\nn:Berg;Zoë\nitem1.email:zoe@example.com\nemail:z@example.net\ncategories:myContacts,choir\nend:vcard\n"
            })
    void googlesOutlooksAndAPhonesFilesGiveThePerson(String text) throws IOException {
        assertThat(peopleOf(read(text)))
                .containsExactly(new ContactData(
                        "Zoë Berg",
                        List.of("zoe@example.com", "z@example.net"),
                        "zoe@example.com",
                        null,
                        new ContactTagsAndFields(List.of("choir"), Map.of("first_name", "Zoë", "last_name", "Berg"))));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
        UTF-8        | Prénom;Nom;Adresse de messagerie | Zoé;Lefèvre | Zoé Lefèvre
        windows-1252 | First Name,Last Name,E-mail Address | René,Köhler | René Köhler
        windows-1252 | Prénom;Nom de famille;Adresse e-mail principale | Zoé;Lefèvre | Zoé Lefèvre
        windows-1252 | Vorname;Nachname;Primäre E-Mail-Adresse | Jürgen;Weiß | Jürgen Weiß
        windows-1252 | Nombre,Primer apellido,Segundo apellido,Dirección de correo electrónico | José,Muñoz,Díaz | José Muñoz Díaz
        UTF-16       | Nome,Cognome,Indirizzo posta elettronica | Niccolò,Rossi | Niccolò Rossi
        windows-1252 | Primeiro nome,Sobrenome,Endereço de email | João,Gonçalves | João Gonçalves
        UTF-8        | Voornaam;Tussenvoegsel;Achternaam;E-mailadres | Jan;de;Vries | Jan de Vries
        UTF-8        | Imię,Nazwisko,Adres e-mail | Łukasz,Żak | Łukasz Żak
        windows-1251 | Имя;Отчество;Фамилия;Адрес эл. почты | Анна;Сергеевна;Смирнова | Анна Сергеевна Смирнова
        UTF-8        | ADI,SOYADI,İkinci e-posta | Ayşe,Yılmaz | Ayşe Yılmaz
        windows-1252 | Förnamn;Efternamn;E-postadress | Åsa;Sjöberg | Åsa Sjöberg
        UTF-8        | Fullt navn,Primær e-post | Bjørn Ås | Bjørn Ås
        UTF-8        | Etunimi;Sukunimi;Sähköpostiosoite | Päivi;Mäki | Päivi Mäki
        windows-31j  | 名,姓,電子メール アドレス | 太郎,山田 | 山田 太郎
        UTF-8        | 名,姓,电子邮件地址 | 伟,王 | 王伟
        UTF-8        | First Name,Last Name,Visa,Email | Kim,Lee,H-1B | Kim Lee
        UTF-8        | Nom;Nombre;Courriel | Dupont;3 | Dupont
        UTF-8        | Nom;Prénom;Mail | Côté;Hélène | Hélène Côté
        UTF-8        | Name;Vorname;E-Mail | Weiß;Jürgen | Jürgen Weiß
        UTF-8        | Nome;Apelido;Correio eletrónico | Inês;Sá | Inês Sá
        UTF-8        | Naam;Voornaam;Mailadres | Smit;Renée | Renée Smit
        UTF-8        | Jméno;Příjmení;E-mail | Jiří;Novák | Jiří Novák
        UTF-8        | Nombre y apellidos;Dirección;E-mail | Ana Ruiz;Calle 1 | Ana Ruiz
        UTF-8        | 성,이름,전자 메일 주소 | 김,민수 | 김민수
        """)
    void headingsAndCharsetsOfOtherLanguagesGiveTheName(String charset, String headings, String cells, String name)
            throws IOException {
        String text = headings + "\r\n" + cells + (headings.contains(";") ? ";" : ",") + "a@example.com\r\n";

        assertThat(peopleOf(ContactFile.read(ByteSource.wrap(text.getBytes(Charset.forName(charset))))))
                .map(person -> person.displayName() + person.addresses())
                .containsExactly(name + "[a@example.com]");
    }

    @Test
    void outlooksFillersAreLeftOutInOtherLanguagesToo() throws IOException {
        assertThat(
                        peopleOf(
                                read(
                                        "Nachname,E-Mail-Adresse,E-Mail-Typ,E-Mail: Angezeigter Name,E-Mail 2: Adresse,Geburtstag,Geschlecht,Privat,Catégories,Notizen,Notas\n"
                                                + "Berg,a@example.com,SMTP,B (a@example.com),b@example.com,0.0.00,Keine Angabe,Falsch,Chor;Verein,one,two")))
                .containsExactly(new ContactData(
                        "Berg",
                        List.of("a@example.com", "b@example.com"),
                        "a@example.com",
                        "one\ntwo",
                        new ContactTagsAndFields(List.of("Chor", "Verein"), Map.of("nachname", "Berg"))));
    }

    @Test
    void aFieldOfOurOwnExportStaysAFieldWhateverItsNameMeans() throws IOException {
        assertThat(peopleOf(read("name,email,other_email,tags,note,notas\nBo,a@example.com,,,,kept"))
                        .getFirst()
                        .details()
                        .fields())
                .isEqualTo(Map.of("notas", "kept"));
    }

    @Test
    void joinedCardsPastedPhoneNumbersFormsAndHalfNamesLoseNobody() throws IOException {
        String card = "\uFEFFBEGIN:VCARD\nEMAIL:%s@example.com\nEND:VCARD";
        assertThat(peopleOf(read(card.formatted("a") + card.formatted("b") + "\n" + card.formatted("c"))))
                .hasSize(3);

        String question = "Which of our rehearsals can you come to on a ";
        ContactData contactData = peopleOf(read("Name;Surname;Email;Phone;Priority;" + question + "Monday?;" + question
                        + "Friday?\nZoë;Berg;a@example.com, Z <z@example.com>;" + Character.toString(0x202A)
                        + "+46 1;high;first;none"))
                .getFirst();
        assertThat(contactData.displayName() + contactData.addresses())
                .isEqualTo("Zoë Berg[a@example.com, z@example.com]");
        assertThat(contactData.details().fields().values())
                .containsExactlyInAnyOrder("Berg", "+46 1", "high", "first", "none");
    }

    @Test
    void eachBadRowIsNamedByItsLineAndCause() throws IOException {
        ContactFile file = read(
                "name,email\n\"Two\nLines\",two@example.com\nNobody,\n\nTypo,typo@example\nAgain,TWO@example.com\nLi, Wei,wei@example.com\n");

        assertThat(file.entries())
                .map(entry -> entry.line() + entry.person().displayName())
                .containsExactly("2Two Lines");
        assertThat(file.badRows())
                .map(row -> row.line() + " " + row.cause().substring(0, 14))
                .containsExactly("4 It has no emai", "6 \"typo@example\"", "7 Line 2 has tha", "8 It has 3 cells");
        assertThat(read("BEGIN:VCARD\nEMAIL:a@example.com\nBEGIN:VCARD\nFN:Bo\nEND:VCARD")
                        .badRows())
                .map(ContactFile.BadRow::line)
                .containsExactly(1, 3);
        assertThat(read("{\"email\": \"a@example.com\"}\n{\"email\": \n{\"a\": {}}")
                        .badRows())
                .map(ContactFile.BadRow::line)
                .containsExactly(2, 3);
    }

    @Test
    void whatCannotBeReadIsRefusedWithItsCause() {
        Map.of(
                        "zoe@example.com\nwei@example.com",
                        "a row of headings",
                        "name,email\nBo,bo@example.com\n\"Open,x@example.com\n",
                        "Line 3 has a quote",
                        "name,email\n",
                        "holds no contact",
                        "name,email\n" + "a,".repeat(100_000),
                        "more than 100000 characters",
                        "[{\"email\": \"a@example.com\"}]",
                        "one JSON array",
                        "email\n" + "a@example.com\n".repeat(50_001),
                        "more than 50000")
                .forEach((text, cause) -> assertThatThrownBy(() -> read(text)).hasMessageContaining(cause));
    }

    @Provide
    Arbitrary<String> cells() {
        return Arbitraries.of(
                        "=",
                        "+",
                        "-",
                        "@",
                        "'",
                        "\"",
                        ",",
                        ";",
                        ":",
                        "\\",
                        "n",
                        "^",
                        "é",
                        "1",
                        "{{email}}",
                        "<b>",
                        "a b",
                        "a\nb")
                .list()
                .ofMinSize(1)
                .ofMaxSize(6)
                .map(pieces -> String.join("", pieces));
    }

    @Property(tries = 300, seed = "9")
    void anExportReadsBackAsItWasAndNoCellIsAFormula(@ForAll("cells") String name, @ForAll("cells") String value)
            throws IOException {
        var contact = new Contact(
                ContactId.random(),
                name.replace('\n', ' '),
                List.of("+z@example.com", "a@example.com"),
                "+z@example.com",
                value,
                List.of("=tag"),
                Map.of("motto", value),
                Contact.Origin.ASSERTED,
                Instant.EPOCH,
                Instant.EPOCH);
        var csv = new StringWriter();
        ContactCsvFormat.write(List.of(contact), Set.of("motto"), csv);
        var cards = new StringWriter();
        ContactVCardFormat.write(List.of(contact), cards);

        assertThat(List.of(csv, cards))
                .allSatisfy(file -> assertThat(peopleOf(read(file.toString()))).containsExactly(contact.data()));
        assertThat(CSVFormat.RFC4180
                        .parse(new StringReader(csv.toString().substring(1)))
                        .getRecords()
                        .getLast()
                        .toList())
                .noneMatch(cell -> cell.matches("(?s)[=+@-].*"));
    }
}
