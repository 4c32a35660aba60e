package org.mailfathom.mail.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.HashMultiset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GmailLabelsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Posteingang,Ungelesen,Markiert,"Kategorie ""Foren""\",Kosz | [INBOX, Kosz] false true [Kategorie_Foren]
            Archiviert,Gesendet,Geöffnet                 | [Sent] true false []
            Brouillons,Catégorie : Forums,Ouvert         | [Drafts] true false [Catégorie_Forums]
            Papelera,No leídos                           | [Trash] false false []
            Posta in arrivo,Da leggere,Speciali          | [INBOX] false true []
            Caixa de entrada,Não lidas,Com estrela       | [INBOX] false true []
            Inbox,Ongelezen,Met ster                     | [INBOX] false true []
            Zarchiwizowane,Otwarte,Ważne                 | [Archive] true false [Ważne]
            Спам,Непрочитанные                           | [Spam] false false []
            Çöp kutusu,Okunmamış                         | [Trash] false false []
            Skickat,Öppnade                              | [Sent] true false []
            Indbakke,Ulæst                               | [INBOX] false false []
            Søppelpost,Ulest                             | [Spam] false false []
            Postilaatikko,Lukemattomat                   | [INBOX] false false []
            受信トレイ,未読,スター付き                     | [INBOX] false true []
            已发送,已打开                                  | [Sent] true false []
            Posteingang,Unread,Wichtig,Ouvert            | [INBOX, Ouvert] false false [Wichtig]
            Inbox,Opened,Wichtig,Enviados                | [INBOX, Wichtig, Enviados] true false []
            """)
    void systemLabelsAreKnownInTheFilesLanguageAlone(String header, String expected) {
        var language = TakeoutLanguage.of(HashMultiset.create(GmailLabels.unquotedIn(header)));
        GmailLabels labels = GmailLabels.read(header, language, name -> false);

        assertThat(labels.folders() + " " + labels.seen() + " " + labels.flagged() + " " + labels.keywords())
                .isEqualTo(expected);
    }

    @Test
    void aMailOfAnotherLanguageIsKnownAndAConfiguredFolderKeepsItsName() {
        assertThat(GmailLabels.read("Papierkorb,Gesendet,Geöffnet", TakeoutLanguage.ENGLISH, "Papierkorb"::equals)
                        .folders())
                .containsExactly("Papierkorb", "Sent");
    }
}
