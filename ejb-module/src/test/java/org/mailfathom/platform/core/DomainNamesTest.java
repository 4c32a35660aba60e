package org.mailfathom.platform.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DomainNamesTest {
    @ParameterizedTest
    @CsvSource({
        "Shop@BÜCHER.example, shop@xn--bcher-kva.example",
        "shop@bu\u0308cher.example, shop@xn--bcher-kva.example",
        "shop@XN--BCHER-KVA.example, shop@xn--bcher-kva.example",
        "@bücher.xn--p1ai, @xn--bcher-kva.xn--p1ai",
        "a@faß.de, a@xn--fa-hia.de",
        "a@βόλος.com, a@xn--nxasmm1c.com",
        "Иван@пример.рф, иван@xn--e1afmkfd.xn--p1ai",
        "Jürgen, jürgen"
    })
    void everySpellingOfAnAddressHasOneKey(String address, String key) {
        assertThat(Texts.addressKey(address)).isEqualTo(key);
        assertThat(Texts.addressKey(DomainNames.unicodeAddress(key))).isEqualTo(key);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "ｅxample.org",
                "exam\u00ADple.org",
                "example。org",
                "exam\u200Dple.org",
                "bü cher.example",
                "ü..example"
            })
    void anImitationOrAnInvalidDomainIsNotConverted(String domain) {
        assertThat(DomainNames.toAscii(domain)).isEqualTo(domain);
    }
}
