package org.mailfathom.mail.mime;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.mailfathom.platform.core.Texts;

class SubjectLineTest {
    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
            Boiler room                              ; NEW
            [house] Boiler  room [EXTERNAL]          ; NEW
            EXTERNAL: Boiler room                    ; NEW
            RE: boiler room                          ; REPLY
            Re[2]: AW: Fwd: Boiler room              ; REPLY
            RE : Boiler room                         ; REPLY
            [house] Odp: [EXT] [house] Boiler room   ; REPLY
            回复：Boiler room                         ; REPLY
            ΑΠ: Boiler room                          ; REPLY
            رد: Boiler room                          ; REPLY
            ***SPAM*** Re: Boiler room               ; REPLY
            [EXTERNAL]: Re: Boiler room              ; REPLY
            {Spam?} SV: Boiler room                  ; REPLY
            EXTERNAL: FW: Boiler room                ; FORWARD
            External Email - WG: Boiler room         ; FORWARD
            ACME-GATEWAY: TR: Boiler room            ; FORWARD
            EXT FW: Boiler room                      ; FORWARD
            ⚠ Fwd: Boiler room                       ; FORWARD
            (External) RV: Re: Boiler room           ; FORWARD
            [Caution: External] 転送: Boiler room     ; FORWARD
            [Fwd: Boiler room]                       ; FORWARD
            Boiler room (fwd)                        ; FORWARD
            Re: Boiler room (fwd)                    ; REPLY_OR_FORWARD
            VS: Boiler room                          ; REPLY_OR_FORWARD
            """)
    void prefixesAndTagsAreNoPartOfTheTopic(String subject, SubjectLine.Kind kind) {
        assertThat(SubjectLine.of(subject).kind()).isEqualTo(kind);
        assertThat(SubjectLine.of(subject).hasTopicOf(SubjectLine.of("[house] Boiler room")))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"PART I: Intro", "ORDER REF: 12", "Report: May", "Reminder: re: lunch", "External audit", "10:30"
            })
    void theAuthorsOwnLabelsAreNoPrefixes(String subject) {
        assertThat(SubjectLine.of(subject))
                .isEqualTo(new SubjectLine(SubjectLine.Kind.NEW, Texts.caseless(subject.replace(" ", "")), Set.of()));
    }

    @ParameterizedTest
    @CsvSource({
        "[#12] Update, Re: [#13] Update",
        "[North] Status, Re: [South] Status",
        "Re:, Re:",
        "(no subject), Re: (no subject)"
    })
    void otherTagsOrNoWordsAreNotOneTopic(String one, String other) {
        assertThat(SubjectLine.of(one).hasTopicOf(SubjectLine.of(other))).isFalse();
    }
}
